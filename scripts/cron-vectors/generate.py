"""Rewrites test/vectors/cron/{unix,quartz}.jsonl with what cronsim and Quartz say of seeded random expressions.

Usage, from the repository's root: python generate.py QUARTZ_JAR
Needs `pip install cronsim`, Java 17 or later, and org.quartz-scheduler:quartz:2.3.2 from Maven Central.
Quartz 2.5.0 and 2.5.2 lose slots of expressions with L or W, so they are not used.
"""

import itertools
import json
import random
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path

from cronsim import CronSim, CronSimError

CASES = 2000
SLOTS = 4
MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
WEEKDAYS = "SUN MON TUE WED THU FRI SAT".split()
rng = random.Random(1)


def field(least, most, names=None, wraps=False, only_names=False):
    """Steps follow numbers only, and a stepped range has two different ends: the references disagree on the rest."""

    def item():
        low, high = rng.sample(range(least, most + 1), 2)
        if not wraps or rng.random() < 0.6:
            low, high = sorted((low, high))
        step = rng.randint(1, min(most - least, 20))
        if names and (only_names or rng.random() < 0.4) and max(low, high) - least < len(names):
            first, last = (rng.choice([str.upper, str.lower])(names[value - least]) for value in (low, high))
            return rng.choice([first, f"{first}-{last}"])
        return rng.choice([f"{low}", f"{low}", f"{low}-{high}", f"{low}-{high}/{step}", f"{low}/{step}", f"*/{step}"])

    return ",".join(item() for _ in range(rng.choice([1, 1, 1, 2, 3])))


def often(usual, chance, other):
    return usual if rng.random() < chance else other


def unix():
    weekday = rng.randint(0, 7)
    days = often(field(1, 31), 0.9, rng.choice(["L", "LW"]))
    weekdays = often(field(0, 7, WEEKDAYS), 0.9, rng.choice([f"{weekday}L", f"{weekday % 7}#{rng.randint(1, 5)}"]))
    fields = [often(str(rng.randint(0, 59)), 0.8, field(0, 59)), often(str(rng.randint(0, 23)), 0.8, field(0, 23))]
    fields += [often("*", 0.3, days), often("*", 0.6, field(1, 12, MONTHS)), often("*", 0.3, weekdays)]
    return often(" ", 0.9, "\t").join(fields)


def quartz():
    weekday, back = rng.choice(WEEKDAYS), rng.randint(1, 25)
    special_days = ["L", "LW", f"L-{back}", f"L-{back}W", f"{rng.randint(1, 28)}W", f"{rng.randint(28, 31)}W", "*"]
    special_weekdays = [f"{weekday}L", f"{weekday}#{rng.randint(1, 5)}", "L", f"*/{rng.randint(1, 6)}", "*"]
    days = often(field(1, 31, wraps=True), 0.5, rng.choice(special_days))
    weekdays = often(field(1, 7, WEEKDAYS, wraps=True, only_names=True), 0.6, rng.choice(special_weekdays))
    days, weekdays = rng.choice([(days, "?"), ("?", weekdays)])
    time = [often(str(rng.randint(0, most)), 0.85, field(0, most, wraps=True)) for most in (59, 59, 23)]
    months = often("*", 0.5, field(1, 12, MONTHS, wraps=True))
    if days in ("29W", "30W", "31W"):
        # In a month that lacks the day, Quartz 2.3.2 sometimes fires, and 2.5.2 never does.
        months = "1,3,5,7,8,10,12"
    return " ".join([*time, days, months, weekdays, often("*", 0.5, field(2024, 2040))])


def start():
    return datetime(2025, 1, 1, tzinfo=timezone.utc) + timedelta(seconds=rng.randrange(5 * 365 * 86400))


def ask_cronsim(cron, after):
    try:
        return [int(slot.timestamp()) for slot in itertools.islice(CronSim(cron, after), SLOTS)]
    except CronSimError:
        return None


def ask_quartz(cases):
    lines = "".join(f"{int(after.timestamp())} {SLOTS} {cron}\n" for cron, after in cases)
    command = ["java", "-cp", sys.argv[1], str(Path(__file__).with_name("QuartzSlots.java"))]
    answers = subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in answers.splitlines()]


def write(name, cases, answers):
    with open(f"test/vectors/cron/{name}.jsonl", "w") as file:
        for (cron, after), slots in zip(cases, answers, strict=True):
            if slots is not None:
                print(json.dumps([cron, int(after.timestamp()), slots], separators=(",", ":")), file=file)


unix_cases = [(unix(), start()) for _ in range(CASES)]
write("unix", unix_cases, [ask_cronsim(*case) for case in unix_cases])
quartz_cases = [(quartz(), start()) for _ in range(CASES)]
write("quartz", quartz_cases, ask_quartz(quartz_cases))
