# Extracted from test-train.R:7

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "tutor", path = "..")
attach(test_env, warn.conflicts = FALSE)

# test -------------------------------------------------------------------------
r_log <- withr::local_tempdir()
python_log <- withr::local_tempdir()
flags <- list(fake_data = TRUE, max_steps = 10, hidden_units = 8, batch_size = 4, seed = 2)
set.seed(1)
random_state <- .Random.seed
expect_output(result <- do.call(train_mnist, c(flags, summaries_dir = r_log)), "launch_board")
