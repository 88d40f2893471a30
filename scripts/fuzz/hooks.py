"""Points most generated requests at things that exist, and keeps long polls short."""

import json
import os
import random

import schemathesis

chance = random.Random(1)

# What a parameter names, by a part of the route. The first that matches counts.
KINDS = {
    "name": [("/calendars", "calendar"), ("/scheduler", "schedule"), ("/task", "task"), ("", "workflow")],
    "id": [("/backfill", "backfill"), ("", "pass")],
    "taskType": [("", "task")],
    "ref": [("", "task")],
    "workflowInstanceId": [("", "workflowId")],
}


def aim(fields, route, known):
    for field in fields if isinstance(fields, dict) else []:
        kind = next((kind for part, kind in KINDS.get(field, []) if part in route), field)
        if known.get(kind):
            fields[field] = chance.choice(known[kind])


def aim_body(body, route, known):
    if isinstance(body, list) and "/bulk/" in route and "/save" not in route:
        body[:] = body[:1] + known["schedule" if "/scheduler" in route else "workflowId"]
    elif isinstance(body, list) and "/tags" not in route:
        for item in body:
            aim_body(item, route, known)
    elif isinstance(body, dict):
        # The rules for these are more than a schema can say, so generated ones hardly ever pass.
        if route.endswith(("/schedules", "/preview")):
            body.update(cronExpression="0 0 9 * * MON", zoneId="Europe/Oslo", cronSchedules=[])
        if "tasks" in body:
            body.update(tasks=[{"name": "work", "taskReferenceName": "work"}], schemaVersion=2)
        aim(body, route, known)
        if isinstance(body.get("startWorkflowRequest"), dict):
            body["startWorkflowRequest"].update(workflowDef=None, taskToDomain={})
            aim(body["startWorkflowRequest"], "", known)


@schemathesis.hook
def before_call(context, case, kwargs):
    route = case.operation.path
    if chance.random() < 0.7:
        with open(os.environ["FUZZ_KNOWN"], encoding="utf-8") as file:
            known = json.load(file)
        aim(case.path_parameters, route, known)
        aim_body(case.body, route, known)
        if "/nextFewSchedules" in route:
            case.query = {**(case.query or {}), "cronExpression": "0 0 9 * * MON"}
    for part, wait in [("/poll/batch/", "timeout"), ("/execute/", "waitForSeconds")]:
        if part in route:
            case.query = {**(case.query or {}), wait: 1}
