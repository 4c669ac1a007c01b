not_numbers <- list(NA, NA_real_, NaN, TRUE, "one", c(1, 2), numeric(), factor("one"), list(1, 2))

# For each function that takes numbers: arguments that are right, and which of them are numbers.
takes_numbers <- list(
  validate_logs = list(list(a = "a", b = "b", level = "values"), c("rtol", "atol")),
  launch_board = list(list(log_dir = "."), c("port", "timeout")),
  nn_layer = list(
    list(input_dim = 2, output_dim = 2, layer_name = "layer"), c("input_dim", "output_dim", "seed")
  ),
  fast_histogram = list(list(name = "x", data = c(1, 2), step = 1), c("step", "buckets")),
  fast_adam = list(list(variables = list()), "learning_rate"),
  variable_summaries = list(list(var = c(1, 2)), "step"),
  train_mnist = list(list(fake_data = TRUE), c(
    "max_steps", "learning_rate", "dropout", "seed", "batch_size", "hidden_units",
    "checkpoint_every", "replicas"
  )),
  try_fixes = list(
    list(model = NULL, data = list(1, 1), log_dir = "."),
    c("batch_size", "validation_split", "seconds")
  ),
  hand_in = list(list(), "lesson"),
  grade_submissions = list(list(submissions = "."), "lesson")
)

# Gives "refused" if our own error names the argument.
outcome <- function(name, arguments, argument, value) {
  arguments[argument] <- list(value)
  tryCatch(
    {
      do.call(name, arguments)
      "accepted"
    },
    error = function(error) {
      is_clear <- inherits(error, "tutor_error") && grepl(argument, conditionMessage(error))
      if (is_clear) "refused" else substr(conditionMessage(error), 1, 80)
    }
  )
}

with_default <- function(name, is_kind) {
  as.character(names(Filter(is_kind, formals(name))))
}

test_that("every number of every function refuses NA, TRUE and the like", {
  withr::local_dir(withr::local_tempdir())
  for (name in getNamespaceExports("tutor")) {
    known <- takes_numbers[[name]]
    expect_identical(setdiff(with_default(name, is.numeric), known[[2]]), character(), info = name)
    for (argument in known[[2]]) {
      found <- vapply(not_numbers, function(x) outcome(name, known[[1]], argument, x), "")
      expect_identical(unique(found), "refused", info = paste(name, argument))
    }
  }
})

test_that("every flag of every function refuses what is not TRUE or FALSE", {
  withr::local_dir(withr::local_tempdir())
  places <- list(log_dir = ".", dir = ".", submissions = ".", logs = ".", output = "out.csv")
  places <- c(places, list(source = "a.md", lesson = 1, log = "."))
  for (name in getNamespaceExports("tutor")) {
    right <- places[names(places) %in% names(formals(name))]
    for (argument in with_default(name, is.logical)) {
      found <- vapply(list(NA, "no", 2, c(TRUE, TRUE)), \(x) outcome(name, right, argument, x), "")
      expect_identical(unique(found), "refused", info = paste(name, argument))
    }
  }
})

test_that("a number that serves as a name keeps its digits", {
  withr::local_options(OutDec = ",")
  found <- vapply(c(1e5, 20260001234, 8.1), one_text, "")
  expect_identical(found, c("100000", "20260001234", "8.1"))
})

test_that("a refusal says what it was given", {
  rate <- NA
  port <- 1.5
  force <- "yes"
  log <- c("a", "b")
  expect_snapshot(error = TRUE, {
    one_number(rate, 0)
    one_whole(port, 0, 100000)
    one_flag(force)
    one_path(log)
    one_text(mean)
  }, cran = TRUE)
})

test_that("names that are not ASCII work in the C locale, which stays as it is", {
  withr::local_dir(withr::local_tempdir())
  write_with_tensorflow(file.path(getwd(), "로그"), tensorflow::tf$summary$scalar("손실", 1, 1L))
  writeLines(useBytes = TRUE, con = "script.R", c(
    "settings <- function() c(Sys.getlocale(), Sys.getenv(c('LC_ALL', 'LC_CTYPE')))",
    "before <- settings()",
    "library(tutor)",
    "log <- '로그'",
    "write_report(log, '보고서.html')",
    "writeLines(read_log(log)$tag)",
    "stopifnot(read_log(log)$tag == '손실', file.exists(copy_demo('é')))",
    "identical(settings(), before)"
  ))
  withr::local_envvar(LC_ALL = "C")
  said <- system2(file.path(R.home("bin"), "Rscript"), "script.R", stdout = TRUE)
  expect_identical(said, c("손실", "[1] TRUE"))
  expect_true(file.exists("보고서.html"))
})
