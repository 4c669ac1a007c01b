library(testthat)
library(tutor)

test_check("tutor")
