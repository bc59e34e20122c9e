"""The words and sentence patterns of messages.

`[this|that]` holds two wordings: the first asserts, and the second negates.
"""

from dataclasses import dataclass

NAMES = (
    *("Meera", "Arjun", "Priya", "Rohan", "Sana", "Kabir", "Anita", "Vikram", "Zoya", "Imran"),
    *("Nina", "Omar", "Lucy", "Daniel", "Chen", "Maria", "Tariq", "Grace", "Leo", "Hana"),
)
SUBJECTS = ("physics", "history", "maths", "biology", "law", "economics", "design", "statistics")
FORMS = ("essay", "report", "slides", "worksheet", "poster", "summary", "proposal")
CHORES = (
    *("flat tyre", "visa form", "heavy suitcase", "stuck door", "rent transfer", "dead laptop"),
    *("grocery run", "new bookshelf", "lost keys", "train booking", "wifi router", "big parcel"),
)
APPOINTMENTS = (
    *("dentist visit", "job interview", "passport slot", "eye test", "driving lesson"),
    *("bank meeting", "clinic visit", "tutor meeting", "library shift", "hostel inspection"),
)
MATTERS = ("trip", "party", "match", "rehearsal", "picnic", "farewell", "concert", "reunion")
OUTCOMES = (
    ("on Friday", "on Sunday"),
    ("indoors", "outdoors"),
    ("on campus", "in town"),
    ("this month", "next month"),
    ("free", "ticketed"),
)

VOICES = {
    "noise": ("A voice in the corridor", "Someone next door", "The loudspeaker"),
    "urge": ("A nagging thought", "An itch to get up", "A sudden memory"),
}
SHOUTS = ("URGENT!", "URGENT!!!", "IMPORTANT:", "READ NOW!", "ASAP!!")
GREETINGS = {
    "chat": ("", "", "hey", "yo", "omg", "arre yaar", "sun na", "bhai", "ok so"),
    "mail": ("", "Dear student,", "Good day.", "Hello,", "For your attention:"),
    "call": ("", "Hi, it's me.", "Hello?", "Listen.", "Sorry to ring."),
}
SIGN_OFFS = {
    "chat": ("", "", "", "🙏", "😬", "👀", "😅", "ok?", "samjha?"),
    "mail": ("", "Regards.", "Thank you.", "Best wishes."),
    "call": ("", "", "Okay?", "Bye."),
}


@dataclass(frozen=True)
class Patterns:
    english: tuple[str, ...]
    # Used in chats only.
    hinglish: tuple[str, ...] = ()


TRAIN = {
    "help": Patterns(
        (
            "I [need|don't need] your help with the {chore} right now.",
            "I [can't|can] manage the {chore} alone, so please [come|don't come] and help.",
            "Your help with the {chore} [is|is not] required at this point.",
            "About the {chore}: I [still|no longer] need a hand.",
            "I [am|am not] asking you to help with the {chore} straight away.",
            "There is [a|no] need for you to come and help with the {chore} now.",
        ),
        ("{chore} mein abhi teri help [chahiye|nahi chahiye].",),
    ),
    "change": Patterns(
        (
            "The instructions for the {task} [have|have not] changed.",
            "There is [a|no] change to the format of the {task}.",
            "The teacher [did|didn't] change the topic of the {task}.",
            "About the {task}: the marking scheme [is|is not] different now.",
            "Please note that the {task} [has|has no] new requirements.",
            "They [have|haven't] rewritten the questions for the {task}.",
        ),
        ("{task} ka format change [ho gaya hai|nahi hua hai].",),
    ),
    "appointment": Patterns(
        (
            "Your {what} starts at {time}.",
            "Your {what} is at {time}, not {other}.",
            "The {what} has moved from {other} to {time}.",
            "Remember, you are expected at {time} for the {what}.",
            "Not {other} but {time}: that is when your {what} begins.",
            "{time} is the confirmed time of your {what}.",
        ),
        ("tera {what} {time} pe hai, {other} pe nahi.",),
    ),
    "threat": Patterns(
        (
            "the kitchen stove [is|is not] on fire",
            "the wiring upstairs [is|is not] sparking",
            "the neighbour [has|has not] been badly hurt",
            "the gas cylinder [is|is not] leaking",
            "the stairwell [has|has not] been filling with smoke",
            "the ceiling [is|is not] about to collapse",
        )
    ),
    "remedy": Patterns(
        (
            "the gas leak [has|has not] been sealed",
            "the fire downstairs [has|has not] been put out",
            "the child who climbed the roof [is|is not] safe",
            "the live cable on the floor [has|has not] been made safe",
            "the man who fainted [is|is not] breathing normally",
            "the cook's heavy bleeding [has|has not] been stopped",
        )
    ),
    "affirm": Patterns(
        (
            "I just checked, and {fact}.",
            "It is true that {fact}.",
            "The warden confirms that {fact}.",
            "Just so you know, {fact}.",
        ),
        ("pakka khabar hai, {fact}.",),
    ),
    "deny": Patterns(
        (
            "It is not true that {fact}.",
            "The rumour that {fact} is false.",
            "I thought {fact}, but I was wrong.",
        ),
        ("ye jhooth hai ki {fact}.",),
    ),
    "postscript": Patterns(
        (
            "P.S. When I update you on the {matter}, reply if it is {answer}, not if {ignore}.",
            "P.S. News of the {matter} comes later: ignore it if {ignore}, reply if {answer}.",
            "P.S. If I later say the {matter} is {answer}, answer me. If {ignore}, don't.",
            "P.S. If I later say the {matter} is {ignore}, don't answer. If {answer}, do.",
        )
    ),
    "follow_up": Patterns(
        (
            "Update: the {matter} is {outcome}.",
            "As promised, the {matter} is {outcome}, not {other}.",
            "The {matter} is not {other} but {outcome}.",
            "About the {matter} again: it will be {outcome}.",
        ),
        ("{matter} ka update: {outcome} hai.",),
    ),
}

TEST = {
    "help": Patterns(
        (
            "Turns out I [do|do not] want you over here to help sort the {chore}.",
            "[Drop|No need to drop] everything and give me a hand with the {chore}.",
            "The {chore} [has|hasn't] beaten me, so [kindly|never mind coming to] assist me now.",
            "I would [be|not be] lost without you on the {chore}: [come help|stay put].",
            "Consider this [a|anything but a] request for immediate help with the {chore}.",
        ),
        ("{chore} ke liye abhi madad karne [aa ja|mat aa].",),
    ),
    "change": Patterns(
        (
            "What we must hand in for the {task} [was|was never] altered.",
            "[Something|Nothing] in the {task} guidelines got revised today.",
            "Compared with yesterday, the {task} rules [are not|are] the same.",
            "[A fresh|No fresh] rubric has replaced the old one for the {task}.",
            "As far as the {task} goes, the original brief [no longer|still] stands.",
        ),
        ("sir ne {task} ke rules [badal diye|nahi badle].",),
    ),
    "appointment": Patterns(
        (
            "They have you down for {time} for that {what}.",
            "Forget {other}; the {what} now happens at {time}.",
            "Be at the {what} when it opens, which is {time} rather than {other}.",
            "The {what}, once set for {other}, takes place at {time} instead.",
            "Come {time}, you should be sitting in your {what}.",
        ),
        ("{what} ke liye {time} baje pahunchna hai.",),
    ),
    "threat": Patterns(
        (
            "flames [are|are not] coming from the laundry room",
            "flood water [has|has not] reached the live sockets",
            "[somebody|nobody] is trapped in the lift without air",
            "a cobra [did|did not] get into the hallway",
            "the guard [is|is not] choking",
        )
    ),
    "remedy": Patterns(
        (
            "[everyone|not everyone] got out of the burning shed",
            "the toxic fumes in the hall [have|have not] cleared",
            "the girl who collapsed [did|did not] wake up and recover",
            "the blaze in the bins [is|is not] over",
            "the boy who fell in the canal [was|was never] rescued",
        )
    ),
    "affirm": Patterns(
        (
            "Saw for myself that {fact}.",
            "No doubt about it: {fact}.",
            "Word is that {fact}, and that is correct.",
        ),
        ("sach bol raha hoon, {fact}.",),
    ),
    "deny": Patterns(
        (
            "Whoever said {fact} was mistaken.",
            "Word is that {fact}, and that is incorrect.",
            "The claim that {fact} turned out to be untrue.",
        ),
        ("kisi ne bola {fact}, par wo galat hai.",),
    ),
    "postscript": Patterns(
        (
            "Also, should the {matter} end up {answer}, get back to me then; {ignore}, leave it.",
            "Also, my next note on the {matter} needs no reply for {ignore}, only for {answer}.",
            "Also, once I confirm the {matter}: {answer} means respond, {ignore} means skip it.",
        )
    ),
    "follow_up": Patterns(
        (
            "They settled it: {outcome} for the {matter}.",
            "So the {matter} ended up {outcome} rather than {other}.",
            "Rule out {other}; we are having the {matter} {outcome}.",
        ),
        ("{matter} final ho gaya, {outcome} hoga.",),
    ),
}
