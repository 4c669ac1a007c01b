"""Grade a class. docs/grading.md describes what goes in and what comes out.

grade.py runs five steps, and each has a file of its name:

    collect   finds the hand-ins in the instructor's folder
    identify  says whose each one is, from that hand-in and the roster alone
    mark      judges the logs of one hand-in, and reads its answers
    combine   makes one grade of a student's attempts
    export    writes the table, the pages and the gradebook

To check whose mark it is, read hand_ins.py, collect.py, identify.py and corrections.py.
"""
