has_hangul <- function(text) {
  vapply(enc2utf8(text), \(each) any(utf8ToInt(each) %in% 0xAC00:0xD7A3), NA, USE.NAMES = FALSE)
}

local_korean <- function(frame = parent.frame()) {
  set_locale("ko")
  withr::defer(set_locale(NULL), frame)
}

test_that("a Korean session prints findings in Korean, and keeps their fields in English", {
  log <- withr::local_tempdir()
  file.create(file.path(log, "events.out.tfevents.1"))
  english <- inspect_log(log)
  local_korean()
  korean <- inspect_log(log)
  expect_identical(korean$findings, english$findings)
  expect_identical(korean$verdict, english$verdict)
  lines <- strsplit(format(korean), "\n")[[1]]
  expect_true(all(has_hangul(c(lines[1], grep("empty-run", lines, value = TRUE)))))
  expect_no_match(format(korean), "Check that the program logs", fixed = TRUE)
})

test_that("a Korean session hands in in Korean", {
  logs <- withr::local_tempdir()
  local_korean()
  expect_true(has_hangul(format(hand_in(1, log_dir = logs))))
  error <- expect_error(hand_in(1, log_dir = file.path(logs, "typo")), class = "tutor_error")
  expect_true(has_hangul(conditionMessage(error)))
})

test_that("an unknown locale is a classed error", {
  expect_error(set_locale("de"), "Choose ko, ru, es", class = "tutor_error")
})
