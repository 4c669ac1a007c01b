test_that("a failure brings back the last log, and an attempt that finishes replaces it", {
  logs <- tempfile()
  folder <- file.path(logs, "8.1")
  write_one <- function(name) {
    dir.create(folder, recursive = TRUE)
    file.create(file.path(folder, name))
  }
  records <- c(".8.1.lock", ".8.1.attempt")
  kept <- function() setdiff(list.files(logs, recursive = TRUE, all.files = TRUE), records)
  write_one("old")

  fail <- function() {
    attempt("8.1", log_dir = logs, {
      write_one("partial")
      stop("no such function")
    })
  }
  expect_output(expect_error(fail(), "no such function"), "8.1")
  expect_equal(kept(), "8.1/old")
  expect_match(check_exercise("8.1", folder)$hint, "did not finish")

  attempt("8.1", log_dir = logs, {
    written <- write_one("new")
  })
  expect_true(written)
  expect_equal(kept(), "8.1/new")
  expect_no_match(check_exercise("8.1", folder)$hint, "did not finish")
})

test_that("a path is not an exercise's name", {
  expect_error(attempt("..", NULL), class = "tutor_error")
})

test_that("a full disk is named", {
  fail <- function() stop("Failed to flush: No space left on device")
  expect_error(attempt("8.1", fail(), tempfile()), "The disk is full", class = "tutor_error")
})
