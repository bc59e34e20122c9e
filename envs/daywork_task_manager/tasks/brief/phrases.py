"""The grammar's patterns. Each kind has two sets: `test` uses the second and only the second."""

from functools import cache

PEOPLE = (
    "Priya", "Tom", "Amara", "Jonas", "Mei", "Carlos", "Noor", "Ben", "Ingrid", "Kofi", "Lena",
)  # fmt: skip
EVENTS = (
    "the demo", "the audit", "the launch", "the offsite", "the open day", "the trade fair",
    "the town hall", "the workshop", "the office move", "the stocktake", "the hackathon",
    "the site visit",
)  # fmt: skip
# Quoted in chatter. They read like titles of work, and are none.
NAMES = (
    "Mind the gap", "Chase the sun", "Draft horses", "Check mate", "Seize the day",
    "Count the stars", "Review of the year", "Prepare for landing", "Rewrite the ending",
    "Call the tune",
)  # fmt: skip

Patterns = tuple[str, ...]

# In a task's first message, "it" and "this" always mean that task.
SENTENCES: dict[str, tuple[Patterns, Patterns]] = {
    "ask": (
        (
            "Please take on {task}.",
            "Could you handle {task}?",
            "I have put your name down for {task}.",
            "{who} has no time for {task}, so it is yours.",
            "One more for your list: {task}.",
            "We need you to do {task}.",
            "Don't wait for {who} to pick up {task}; please do it yourself.",
        ),
        (
            "I am counting on you for {task}.",
            "{task} has landed on your desk.",
            "{who} turned down {task}, which leaves you to do it.",
            "Nobody but you is free for {task}, so go ahead.",
        ),
    ),
    "theirs": (
        (
            "{who} will take on {task}.",
            "For your information only: {who} is handling {task}.",
            "I have put {who} down for {task}, not you.",
            "You have no time for {task}, so it goes to {who}.",
            "We don't need you to do {task}; {who} has it.",
        ),
        (
            "I am counting on {who} for {task}; just keeping you in the loop.",
            "{task} has landed on the desk of {who}, and you are spared.",
            "I nearly asked you for {task}, but {who} volunteered.",
        ),
    ),
    "hand_over": (
        (
            "{who} is off sick, so please take over {task}. The details stand.",
            "Change of owner: {task} is now yours, on the same terms.",
            "{who} cannot do {task} after all. Please handle it as described.",
        ),
        (
            "{who} has been pulled away, and {task} falls to you, details unchanged.",
            "You inherit {task} from {who}, exactly as I laid it out.",
        ),
    ),
    "cancel": (
        (
            "Forget {task}; it is no longer needed.",
            "{task} is cancelled.",
            "{who} is taking {task} off your hands.",
            "Please don't do {task} after all.",
            "We have dropped {task}.",
        ),
        (
            "The need for {task} has gone away.",
            "Good news: you are off the hook for {task}.",
            "I spoke too soon about {task}. Strike it from your list.",
        ),
    ),
    "done": (
        (
            "Thanks for finishing {task} last month.",
            "{who} has already done {task}.",
            "We thought about asking you for {task}, and decided against it.",
        ),
        (
            "In case anyone asks, {task} was wrapped up weeks ago.",
            "The idea of {task} came up and was voted down.",
        ),
    ),
    "duration": (
        (
            "It takes {span}.",
            "Allow {span} for it.",
            "That is {span} of work.",
            "It looks bigger, but needs just {span}.",
        ),
        (
            "Start to finish, the work runs to {span}.",
            "It will eat {span}.",
            "Block out {span} to get through it.",
        ),
    ),
    "deadline": (
        (
            "It is due by {date}.",
            "The deadline is {date}.",
            "We need it no later than {date}.",
            "It has to be finished by {date}.",
        ),
        (
            "The last acceptable day for it is {date}.",
            "Anything later than {date} counts as late.",
            "The cut-off for it is {date}.",
        ),
    ),
    "no_deadline": (
        ("It has no deadline.", "No date has been set for it."),
        ("The timing is open-ended.", "There is no cut-off for this one."),
    ),
    "High": (
        (
            "This one is urgent.",
            "If it goes wrong we lose our biggest client.",
            "The chief executive asks about it daily.",
            "It may look minor, but it is critical.",
            "Nothing on your list matters more.",
            "A slip here would mean a heavy fine.",
        ),
        (
            "The company's future rides on it.",
            "Heads will roll if it is fumbled.",
            "Don't mistake it for routine: the regulator could shut us down over it.",
            "Our next round of funding hangs on it.",
        ),
    ),
    "Normal": (
        (
            "It is of ordinary importance.",
            "It is not urgent, but not trivial either.",
            "Treat it like any other piece of work.",
        ),
        (
            "The stakes are middling.",
            "It matters about as much as most things here, no more and no less.",
        ),
    ),
    "Low": (
        (
            "It is only a nice-to-have.",
            "Nobody will mind much if it slips.",
            "It was billed as urgent, but it hardly matters.",
            "This one is minor.",
            "Almost anything on your list matters more.",
        ),
        (
            "Next to nothing rides on it.",
            "No heads will roll over it; it is small fry.",
            "It sounds critical, yet I doubt anyone will even open it.",
            "It belongs at the very bottom of the pile.",
        ),
    ),
    # In these two, `other` is the prerequisite.
    "needs": (
        (
            "It can only start after {other}.",
            "It builds on the results of {other}.",
            "{other} has to be done first.",
            "It must wait until {other} is finished.",
        ),
        (
            "It is blocked for as long as {other} stays open.",
            "The output of {other} is its raw material.",
            "There is no way to begin it without {other} in hand.",
        ),
    ),
    "link": (
        (
            "{task} can only start after {other}.",
            "{other} must come before {task}.",
            "Before {task}, {other} has to be finished.",
            "{task} uses the results of {other}.",
            "{other} feeds into {task}.",
        ),
        (
            "Finishing {other} is what unlocks {task}.",
            "{task} picks up where {other} leaves off.",
            "Until {other} is out of the way, {task} is stuck.",
            "{task} cannot go ahead of {other}, whose figures it needs.",
        ),
    ),
    "unrelated": (
        ("{task} and {other} can go in either order.", "{task} need not wait until after {other}."),
        ("Whatever you have heard, {task} is not blocked by {other}.",),
    ),
    "new_deadline": (
        (
            "Correction: {task} is due by {date}.",
            "The deadline for {task} is now {date}.",
            "Change of plan: we need {task} by {date}.",
        ),
        (
            "From here on, treat {date} as the cut-off for {task}.",
            "Whatever I said about the timing of {task}, its last day is {date}.",
        ),
    ),
    "put_back": (
        ("You have {n} more days for {task}.", "The deadline for {task} moves {n} days later."),
        ("{task} has been granted an extension of {n} days.",),
    ),
    "brought_forward": (
        (
            "We need {task} {n} days sooner than agreed.",
            "The deadline for {task} moves {n} days earlier.",
        ),
        ("I have had to cut {n} days off the time allowed for {task}.",),
    ),
    "event": (
        (
            "The date of {event} is {date}.",
            "{event} is set for {date}.",
            "We have booked {event} for {date}.",
        ),
        ("Mark your calendar for {event}: {date}.", "The day chosen for {event} is {date}."),
    ),
    "event_moved": (
        ("{event} has moved to {date}.", "The new date of {event} is {date}."),
        ("A clash has forced us to rebook {event} for {date}.",),
    ),
    "chatter": (
        (
            "The book club is reading {name}. Come along if you like.",
            "Urgent repairs will keep the lift closed until {date}.",
            "Has anyone seen the film {name}? It runs until {date}.",
            "Our quiz team, {name}, came last again.",
            "The canteen has a new menu from {date}.",
            "My band is playing {name} at the party. No pressure to come.",
        ),
        (
            "I cannot get the song {name} out of my head.",
            "The car park is in a critical state and stays shut until {date}.",
            "My daughter's school play, {name}, opens soon, so I may leave early.",
            "The podcast {name} kept me up all night.",
        ),
    ),
}

# Each names one day, and fits where a sentence has `date`.
DATES: dict[str, tuple[Patterns, Patterns]] = {
    "date": (("{day} {month}", "{month} {day}"), ("the {nth} of {month}", "{month} the {nth}")),
    "far_date": (("{day} {month} {year}",), ("the {nth} of {month}, {year}",)),
    "days_ahead": (("{n} days from today",), ("{n} days from now", "{n} days after this message")),
    "this_week": (("{weekday} this week",), ("{weekday} of the current week",)),
    "next_week": (("{weekday} next week", "{weekday} of next week"), ("next week's {weekday}",)),
    "week_after_next": (
        ("{weekday} of the week after next",),
        ("the {weekday} in the week that follows next week",),
    ),
    "weekday_of_month": (
        ("the {ordinal} {weekday} of {month}",),
        ("{month}'s {ordinal} {weekday}",),
    ),
    "event_day": (("the day of {event}",), ("the very day we hold {event}",)),
    "weekday_after": (
        ("the {weekday} after {event}",),
        ("the first {weekday} once {event} is behind us", "the {weekday} following {event}"),
    ),
    "second_weekday_after": (
        ("the second {weekday} after {event}",),
        ("a week past the {weekday} following {event}",),
    ),
    "weekday_before": (("the {weekday} before {event}",), ("the last {weekday} ahead of {event}",)),
    "days_after": (("{n} days after {event}",), ("{n} days on from {event}",)),
    "days_before": (("{n} days before {event}",), ("{n} days ahead of {event}",)),
    "event_week": (
        ("{weekday} in the week of {event}",),
        ("the {weekday} that shares a week with {event}",),
    ),
}


@cache
def phrases(held_out: bool) -> dict[str, Patterns]:
    return {kind: sets[held_out] for kind, sets in (SENTENCES | DATES).items()}
