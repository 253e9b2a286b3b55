"""Invented papers on a few topics, each with words of its own."""

import random

WORDS = {
    "Robotics": "robot gripper torque locomotion tactile grasping actuator terrain humanoid joints",
    "Theory": "regret bound lemma convex minimax theorem bandit lower asymptotic concentration",
    "Language": "token translation grammar corpus dialogue prompt syntax decoder lexicon parsing",
    "Medicine": "patients placebo migraine dose trial headache tablets nausea clinic symptom",
}
_COMMON = "we study a model of the data and show that it learns"


def on(topic, count, start=0, **fields):
    def paper(number):
        words = random.Random(f"{topic}{number}").choices(WORDS[topic].split(), k=14)
        return {
            "title": f"{' '.join(words[:3])} {topic[0]}{number}",
            "abstract": f"{_COMMON} {' '.join(words[3:])}",
            **fields,
        }

    return [paper(number) for number in range(start, start + count)]


def topic_of(title):
    return next(topic for topic, words in WORDS.items() if title.split()[0] in words.split())
