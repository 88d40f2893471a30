"""Drives the server at CONDUCTOR_SERVER_URL through conductor-python. Run by python.test.ts."""

import time
import unittest

from conductor.client.ai.schedule import Schedule, _list_infos
from conductor.client.ai.schedule_errors import ScheduleNotFound
from conductor.client.automator.task_handler import TaskHandler
from conductor.client.configuration.configuration import Configuration
from conductor.client.http.models import StartWorkflowRequest, TaskDef, TaskResult
from conductor.client.http.models.rerun_workflow_request import RerunWorkflowRequest
from conductor.client.http.models.save_schedule_request import SaveScheduleRequest
from conductor.client.http.models.workflow_test_request import WorkflowTestRequest
from conductor.client.http.rest import ApiException
from conductor.client.orkes.models.metadata_tag import MetadataTag
from conductor.client.orkes_clients import OrkesClients
from conductor.client.worker.worker_task import worker_task
from conductor.client.workflow.conductor_workflow import ConductorWorkflow
from conductor.client.workflow.task.do_while_task import LoopTask
from conductor.client.workflow.task.inline import InlineTask
from conductor.client.workflow.task.json_jq_task import JsonJQTask
from conductor.client.workflow.task.simple_task import SimpleTask
from conductor.client.workflow.task.switch_task import SwitchTask
from conductor.client.workflow.task.wait_task import WaitForDurationTask

YEARLY = "0 0 0 1 1 *"
JUNE_2040 = 2222121600000
NEW_YEARS = [2240611200000, 2272147200000]


@worker_task(task_definition_name="double", register_task_def=True)
def double(n: int) -> dict:
    return {"twice": 2 * n}


def pairs(tags):
    return [(tag.key, tag.value) for tag in tags]


class ClientTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.configuration = Configuration(log_level="ERROR")
        clients = OrkesClients(cls.configuration)
        cls.scheduler = clients.get_scheduler_client()
        cls.metadata = clients.get_metadata_client()
        cls.workflows = clients.get_workflow_client()
        cls.tasks = clients.get_task_client()
        cls.executor = clients.get_workflow_executor()

    def define(self, name, *steps):
        workflow = ConductorWorkflow(self.executor, name, version=1)
        for step in steps:
            workflow >> step
        workflow.register(overwrite=True)
        return workflow

    def eventually(self, read):
        deadline = time.monotonic() + 60
        while not (found := read()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        return found

    def reaches(self, workflow_id, status):
        self.eventually(lambda: self.workflows.get_workflow_status(workflow_id).status == status)
        return self.workflows.get_workflow(workflow_id)

    def assert_refused(self, status, call, *arguments):
        with self.assertRaises(ApiException) as refusal:
            call(*arguments)
        self.assertEqual(refusal.exception.status, status)

    def test_a_schedule_is_saved_tagged_paused_and_deleted(self):
        scheduler, name = self.scheduler, "year end/ü+1"
        request = StartWorkflowRequest(name="close")
        scheduler.save_schedule(SaveScheduleRequest(name=name, cron_expression=YEARLY, start_workflow_request=request))
        self.assertEqual([each.name for each in scheduler.get_all_schedules("close")], [name])

        scheduler.set_scheduler_tags([MetadataTag("team", "a"), MetadataTag("tier", "1")], name)
        scheduler.delete_scheduler_tags([MetadataTag("tier", "1")], name)
        self.assertEqual(pairs(scheduler.get_scheduler_tags(name)), [("team", "a")])

        scheduler.pause_schedule(name, "a & b")
        paused = scheduler.get_schedule(name)
        self.assertEqual((paused.paused, paused.paused_reason), (True, "a & b"))
        scheduler.resume_schedule(name)
        self.assertFalse(scheduler.get_schedule(name).paused)

        scheduler.delete_schedule(name)
        self.assert_refused(404, scheduler.get_schedule, name)

    def test_a_cron_is_previewed(self):
        times = self.scheduler.get_next_few_schedule_execution_times
        self.assertEqual(times(YEARLY, JUNE_2040, NEW_YEARS[1], 5), NEW_YEARS)
        self.assertEqual(self.scheduler.preview_next(YEARLY, 2, JUNE_2040), NEW_YEARS)
        self.assert_refused(400, times, "0 0 25 * * *")

    def test_schedules_are_reconciled_through_the_typed_methods(self):
        scheduler = self.scheduler
        self.define("agent", WaitForDurationTask("nap", 0))
        scheduler.reconcile("agent", [Schedule("old", YEARLY)])
        scheduler.reconcile("agent", [Schedule("new", YEARLY, input={"k": 1})])
        [info] = _list_infos(scheduler, "agent")
        self.assertEqual(info.short_name, "new")

        scheduler.pause(info.name, "why")
        self.assertTrue(scheduler.get_schedule(info.name).paused)
        scheduler.resume(info.name)
        self.assertEqual(self.reaches(scheduler.run_now(info), "COMPLETED").input, {"k": 1})
        scheduler.delete(info.name)
        self.assertRaises(ScheduleNotFound, scheduler.pause, info.name)

    def test_a_worker_does_the_tasks_of_a_schedule(self):
        scheduler = self.scheduler
        self.define("doubling", double(task_ref_name="double", n="${workflow.input.n}"))
        request = StartWorkflowRequest(name="doubling", input={"n": 21})
        scheduler.pause_all_schedules()
        scheduler.save_schedule(
            SaveScheduleRequest(name="busy", cron_expression="* * * * * ?", start_workflow_request=request)
        )
        scheduler.requeue_all_execution_records()
        scheduler.resume_all_schedules()

        query = "scheduleName IN (busy) AND state IN (EXECUTED)"
        search = scheduler.search_schedule_executions
        [record] = self.eventually(lambda: search(size=1, sort="startTime:DESC", query=query).results)
        scheduler.delete_schedule("busy")
        with TaskHandler(configuration=self.configuration, monitor_processes=False) as handler:
            handler.start_processes()
            run = self.reaches(record.workflow_id, "COMPLETED")
        self.assertEqual((run.output, run.input["scheduledTime"]), ({"twice": 42}, record.scheduled_time))
        self.assertEqual(self.metadata.get_task_def("double").name, "double")

    def test_definitions_and_their_tags_are_kept(self):
        metadata = self.metadata
        self.assert_refused(404, metadata.update_task_def, TaskDef(name="kept"))
        metadata.register_task_def(TaskDef(name="kept"))
        stored = metadata.get_task_def("kept")
        stored.retry_count = 7
        metadata.update_task_def(stored)
        self.assertIn(("kept", 7), [(each.name, each.retry_count) for each in metadata.get_all_task_defs()])
        metadata.setTaskTags([MetadataTag("team", "a")], "kept")
        metadata.addTaskTag(MetadataTag("tier", "1"), "kept")
        metadata.deleteTaskTag(MetadataTag("team", "a"), "kept")
        self.assertEqual(pairs(metadata.getTaskTags("kept")), [("tier", "1")])

        self.define("built", SimpleTask("kept", "a"))
        built = metadata.get_workflow_def("built")
        self.assert_refused(409, metadata.register_workflow_def, built, False)
        built.version = 2
        metadata.update_workflow_def(built)
        metadata.add_workflow_tag(MetadataTag("team", "a"), "built")
        self.assertEqual(pairs(metadata.get_workflow_tags("built")), [("team", "a")])
        metadata.unregister_workflow_def("built", 1)
        self.assertEqual([each.version for each in metadata.get_all_workflow_defs() if each.name == "built"], [2])
        metadata.unregister_task_def("kept")
        self.assert_refused(404, metadata.get_task_def, "kept")

    def test_what_the_task_builders_make_runs(self):
        workflow = self.define(
            "assembled",
            InlineTask("script", "6 * 7"),
            [[JsonJQTask("left", "[1, 2] | add")], [JsonJQTask("right", "4")]],
            SwitchTask("choice", "${script.output.result}").switch_case("42", [WaitForDurationTask("nap", 0)]),
            LoopTask("loop", 2, [InlineTask("again", "1")]),
        )
        run = self.reaches(workflow.execute(wait_for_seconds=30).workflow_id, "COMPLETED")
        self.assertLessEqual({"left", "right", "nap", "again__2"}, {task.reference_task_name for task in run.tasks})

    def test_a_workflow_is_tested_with_mocked_tasks(self):
        self.define("mocked", SimpleTask("remote", "remote"))
        mocks = {"remote": [{"status": "COMPLETED", "output": {"a": 1}}]}
        run = self.workflows.test_workflow(WorkflowTestRequest(name="mocked", version=1, task_ref_to_mock_output=mocks))
        self.assertEqual((run.status, run.output), ("COMPLETED", {"a": 1}))

    def test_a_workflow_and_its_tasks_are_steered(self):
        workflows, tasks = self.workflows, self.tasks
        self.define("steered", SimpleTask("manual", "manual"))
        run_id = workflows.start_workflow(StartWorkflowRequest(name="steered", correlation_id="c-1"))
        for action, status in [
            (workflows.pause_workflow, "PAUSED"),
            (workflows.resume_workflow, "RUNNING"),
            (workflows.terminate_workflow, "TERMINATED"),
            (workflows.retry_workflow, "RUNNING"),
            (lambda of: tasks.update_task_by_ref_name(of, "manual", "COMPLETED", {}), "COMPLETED"),
            (workflows.restart_workflow, "RUNNING"),
        ]:
            action(run_id)
            self.reaches(run_id, status)

        self.assertEqual(tasks.get_queue_size_for_task("manual"), 1)
        [task] = tasks.batch_poll_tasks("manual", "me", 5, 1000)
        tasks.add_task_log(task.task_id, "a line")
        self.assertEqual([entry.log for entry in tasks.get_task_logs(task.task_id)], ["a line"])
        self.assertEqual([poll.worker_id for poll in tasks.get_task_poll_data("manual")], ["me"])
        tasks.update_task(TaskResult(workflow_instance_id=run_id, task_id=task.task_id, status="COMPLETED"))
        self.reaches(run_id, "COMPLETED")

        self.assertEqual([hit.workflow_id for hit in workflows.search(query="correlationId='c-1'").results], [run_id])
        self.assertEqual(len(workflows.get_by_correlation_ids("steered", ["c-1"], include_completed=True)["c-1"]), 1)
        workflows.rerun_workflow(run_id, RerunWorkflowRequest())
        self.assertEqual(tasks.update_task_sync(run_id, "manual", "COMPLETED", {"by": "hand"}).status, "COMPLETED")
        workflows.delete_workflow(run_id)
        self.assert_refused(404, workflows.get_workflow, run_id)


if __name__ == "__main__":
    unittest.main()
