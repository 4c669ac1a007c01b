# Lints all R code: the package, its tests, the scripts and the benchmarks.
# Tests call helpers that testthat loads, so the linter must know them too.
source("tests/testthat/helper-logs.R")
lints <- lintr::lint_dir(".")
print(lints)
quit(status = as.integer(length(lints) > 0))
