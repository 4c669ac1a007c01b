"""Every number that the trials use, with its reason. An error of 1 is that of a constant answer."""

# The trials
STEPS = 400  # enough for a sound small model to learn most of what it can
SEEDS = (1, 2, 3)
LONGER = 10  # times the steps; ten times the rate saves up to that much time on a sound model
LONG = LONGER * STEPS  # the most that any trial gets
POINTS = 10  # on a trial's curves
BY_HEART = 16  # rows
VALUES_AT_ONCE = 2**20  # inputs in one call, so that Ctrl-C need not wait long
EXAMPLES = 32  # rows, on which the set-up is recorded

# The held-out rows
FEWEST_ROWS = 20  # with fewer, one held-out row would decide
COMPLETE_SHARE = 0.5  # of the rows; with fewer, as when a column is empty, the gaps are filled
PARTS = 4  # each seed holds out another one
FEW_HELD_OUT = 30  # for a seed; with fewer, only a very large gain shows
MOST_HELD_OUT = 1000

# The verdict
LEAST_GAIN = 0.03  # in the error; two seeds of one model often differ by less
SHARE_GAINED = 0.2  # of the error, on top of that
SURE = 2  # standard errors, over the rows that the seeds hold out
POOR = 0.6  # a model that ends above this error has not learned its task
GOOD = 0.25  # below this, a second change or a larger one mostly saves time
CATCHES_UP = 0.75  # of a change's gain; a model that gets this far unchanged was only slow
LEARNED_BY_HEART = 0.15  # one wrong class among the rows stays below this

# The changes
RATE_FACTORS = (10, 0.1, 100, 0.01)  # the nearest come first
SAME_RATE = 0.1  # two rates this near need only one trial
WELL_SCALED = 2  # a spread within this factor of 1 needs no scaling, if the mean is near 0
SAMPLE = 1000  # rows, which give a mean and a spread
MOST_CLASSES = 100  # more different whole numbers are amounts, unless the loss says otherwise
FEW_CLASSES = 20  # beginners ask for an accuracy in a regression too, so it proves no more classes
PIXELS = 50  # in one example; a table with fewer columns may reach 255 by chance
USUAL_DROPOUT = 0.2
HEAVY_DROPOUT = 0.5  # the most that is commonly used
