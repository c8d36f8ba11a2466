import json
import subprocess
from pathlib import Path

from cortex_api.app import create_app

FRONTEND = Path(__file__).parents[2] / "cortex-frontend"


def test_the_front_ends_types_are_current(tmp_path):
    document = tmp_path / "openapi.json"
    document.write_text(json.dumps(create_app().openapi()))

    generated = subprocess.run(
        ["node_modules/.bin/openapi-typescript", document, "--default-non-nullable=false"],
        cwd=FRONTEND,
        capture_output=True,
        text=True,
        check=True,
    )

    current = (FRONTEND / "src/shared/api/schema.gen.ts").read_text()
    assert generated.stdout.strip() == current.strip(), "Run scripts/generate."
