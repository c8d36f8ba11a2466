import re

from playwright.async_api import expect

from cortex_testing.files import pdf, picture, zipped
from cortex_testing.graphs import graph

from .axe import assert_accessible
from .screen import drop

RUSSIAN = "Ольга живёт в Казани. Она любит чай."


async def test_dropped_files_are_read_or_refused_by_name(screen, maya, model):
    page = screen.page
    drawing = graph("start reader out", config={"start": {"input": "Sum up.", "subject": "amara"}})
    await screen.open(maya, await maya.create_canvas(drawing))

    await drop(
        screen.node("start").get_by_text("Sum up."),
        {
            "scan.pdf": pdf(""),
            "code.zip": zipped({"a.py": "RATE = 7", "b.txt": "The last file.", ".env": "KEY=1"}),
            "olga.txt": RUSSIAN.encode("cp1251"),
        },
    )

    await expect(screen.inspector.get_by_role("alert")).to_contain_text(
        "“scan.pdf” cannot be read. It is a scanned PDF"
    )
    files = screen.inspector.get_by_role("list", name="Attached files")
    await expect(files.get_by_role("listitem")).to_have_count(2)
    await files.get_by_role("button", name=re.compile("^olga.txt")).click()
    await expect(files).to_contain_text(RUSSIAN)
    await files.get_by_role("button", name="1 part left out").click()
    await expect(files).to_contain_text("“.env” is left out.")
    async with page.expect_download() as download:
        await screen.button("Download all of the text").click()
    text = (await (await download.value).path()).read_text()
    assert text == "=== a.py ===\nRATE = 7\n\n=== b.txt ===\nThe last file."
    await expect(screen.inspector).to_contain_text("The subject is still “amara”")
    await assert_accessible(page)
    await screen.button("Keep it").click()

    await screen.run()
    await expect(screen.run_status).to_have_text("Completed")
    (request,) = model.asked("reader")
    assert RUSSIAN in request.user
    assert "RATE = 7" in request.user


async def test_an_image_without_a_vision_model_is_pointed_out_before_the_run(screen, maya):
    await screen.open(maya, await maya.create_canvas(graph("start reader out")))
    await screen.node("start").click()
    image = {"name": "receipt.png", "mimeType": "image/png", "buffer": picture()}
    await screen.field("Add files").set_input_files(image)
    await expect(screen.inspector.get_by_role("alert")).to_contain_text("none is available")

    await screen.run()
    await expect(screen.page.get_by_text("The run didn’t start")).to_be_visible()
    await expect(screen.node("start, Trigger, Needs fixing")).to_contain_text("vision model")

    await screen.button("Remove receipt.png").click()
    await screen.run()
    await expect(screen.run_status).to_have_text("Completed")
