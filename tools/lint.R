# Lints all R code: the package, its tests, the scripts and the benchmarks.
lints <- lintr::lint_dir(".")
print(lints)
quit(status = as.integer(length(lints) > 0))
