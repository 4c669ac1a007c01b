test_that("the board answers, goes to the viewer, is reused and stops", {
  log_dir <- withr::local_tempdir(pattern = "my \ub85c\uadf8")
  viewed <- NULL
  withr::local_options(viewer = function(url) viewed <<- url)
  expect_message(board <- launch_board(log_dir, timeout = 120), "http://127.0.0.1:")
  withr::defer(board$stop())
  expect_identical(viewed, board$url)
  expect_output(print(board), board$url, fixed = TRUE)
  answers <- python_module("tutor.board.launch")$`_answers`
  expect_true(answers(board$port))

  shown <- NULL
  withr::local_options(
    jupyter.in_kernel = TRUE, jupyter.base_display_func = function(data, ...) shown <<- data
  )
  expect_identical(launch_board(log_dir, port = as.numeric(board$port))$url, board$url)
  expect_match(shown[["text/html"]], paste0('<iframe src="', board$url), fixed = TRUE)

  board$stop()
  expect_false(answers(board$port))
})

test_that("a missing folder is a classed error", {
  expect_error(launch_board(tempfile()), "no folder", class = "tutor_error")
})
