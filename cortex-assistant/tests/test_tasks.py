import pytest


async def test_a_task_is_made_changed_and_outlives_its_project(maya):
    await maya.http.put("/v1/agent/profile/time_zone", json={"value": "Asia/Kolkata"})
    project = await maya.post("/api/projects", name="Garden")
    task = await maya.post(
        "/api/tasks", title="Dig", deadline="2027-03-12", project_id=project["id"]
    )
    path = f"/api/tasks/{task['id']}"

    timed = (await maya.http.patch(path, json={"deadline": "2027-03-12T09:30"})).json()
    done = (await maya.http.patch(path, json={"status": "done", "deadline": None})).json()
    await maya.http.delete(f"/api/projects/{project['id']}")

    assert (task["deadline"], timed["deadline"]) == ("2027-03-12", "2027-03-12T04:00:00Z")
    assert (done["title"], done["status"], done["deadline"]) == ("Dig", "done", None)
    assert (await maya.get(path))["project_id"] is None
    assert (await maya.get("/api/tasks", status="todo"))["items"] == []


@pytest.mark.parametrize(
    "fault", [{"title": " "}, {"status": "lost"}, {"deadline": "soon"}, {"deadline": "0001-01-01"}]
)
async def test_a_bad_task_is_refused_by_the_field(maya, fault):
    answer = await maya.http.post("/api/tasks", json={"title": "Dig", **fault})

    assert answer.status_code == 422
    assert next(iter(fault)) in answer.json()["message"]


async def test_another_persons_tasks_and_projects_do_not_exist(maya, noor):
    project = (await maya.post("/api/projects", name="Garden"))["id"]
    task = (await maya.post("/api/tasks", title="Dig"))["id"]
    own = (await noor.post("/api/tasks", title="Mine"))["id"]

    for path in (f"/api/tasks/{task}", f"/api/projects/{project}"):
        for method in ("GET", "PATCH", "DELETE"):
            assert await noor.status_of(method, path, description="Mine") == 404
        assert (await maya.get(path))["description"] == ""
    assert await noor.status_of("POST", "/api/tasks", title="In", project_id=project) == 404
    assert await noor.status_of("PATCH", f"/api/tasks/{own}", project_id=project) == 404
    assert await noor.status_of("GET", f"/api/tasks?project_id={project}") == 404
