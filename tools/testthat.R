# Runs the R tests, or those whose file names match the argument. A skipped test is a failure.
filter <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0) filter, package = "tutor", load_package = "installed",
  reporter = "check"
))
if (any(results$skipped)) {
  stop("Skipped: ", toString(results$test[results$skipped]), call. = FALSE)
}
