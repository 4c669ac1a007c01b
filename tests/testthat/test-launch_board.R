test_that("the board answers, goes to the viewer, is reused and stops", {
  log_dir <- withr::local_tempdir(pattern = "my \ub85c\uadf8")
  viewed <- NULL
  withr::local_options(viewer = function(url) viewed <<- url)
  expect_message(board <- launch_board(log_dir, timeout = 120), "http://127.0.0.1:")
  withr::defer(board$stop())
  expect_identical(viewed, board$url)
  expect_output(print(board), board$url, fixed = TRUE)
  answers <- function(address) {
    asked <- try(suppressWarnings(readLines(paste0(address, "data/runs"))), silent = TRUE)
    identical(asked, "[]")
  }
  expect_true(answers(board$url))
  expect_false(answers(paste0("http://127.0.0.1:", board$port, "/")))

  shown <- NULL
  withr::local_options(
    jupyter.in_kernel = TRUE, jupyter.base_display_func = function(data, ...) shown <<- data
  )
  expect_identical(launch_board(log_dir, port = as.numeric(board$port))$url, board$url)
  expect_match(shown[["text/html"]], paste0('<iframe src="', board$url), fixed = TRUE)

  board$stop()
  expect_false(answers(board$url))
})

test_that("an imitation of RStudio Server gets an address that its browser can reach", {
  local_mocked_bindings(
    isAvailable = function(...) TRUE,
    translateLocalUrl = function(url, absolute) {
      sub("http://127.0.0.1:[0-9]+", if (absolute) "https://example.org/p/1a" else "p/1a", url)
    },
    .package = "rstudioapi"
  )
  address <- "at https://example.org/p/1a/[0-9a-f]{32}/"
  expect_message(board <- launch_board(withr::local_tempdir(), timeout = 120), address)
  withr::defer(board$stop())
  expect_output(print(board), address)
})

test_that("a missing folder is a classed error", {
  expect_error(launch_board(tempfile()), "no folder", class = "tutor_error")
})
