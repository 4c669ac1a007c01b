#' Start TensorBoard
#'
#' Starts the real TensorBoard on this computer and waits until it answers. It shows inline in
#' a Jupyter notebook, on Colab, and in RStudio's viewer. It runs until you stop it or R ends. A
#' second call for a folder keeps its address, and shows the files as they are now.
#' The address holds a secret, so other users of the computer cannot open the board.
#'
#' @param log_dir The folder to show, which may still be empty; or one event file, or a zip.
#' @param ... Must be empty: give the options by name.
#' @param port `0` picks a free one.
#' @param timeout How many seconds to wait for TensorBoard to answer.
#' @param all_points Show every point, in place of TensorBoard's sample?
#' @return Invisibly, a list with `url`, `port`, `log_dir` and the function `stop()`.
#' @examples
#' \donttest{
#' log_dir <- tempfile()
#' dir.create(log_dir)
#' board <- launch_board(log_dir)
#' board$url
#' board$stop()
#' }
#' @export
launch_board <- function(log_dir, ..., port = 0, timeout = 60, all_points = FALSE) {
  check_no_dots(...)
  log_dir <- one_path(log_dir)
  options <- list(
    port = one_whole(port, 0, 65535), timeout = one_number(timeout, 0.01),
    all_points = one_flag(all_points)
  )
  server <- with_tutor_errors(
    do.call(python_module("tutor.board.launch")$launch_board, c(log_dir, options))
  )
  board <- structure(
    list(
      url = server$url, port = server$port, log_dir = python_text(server$log_dir),
      stop = function() invisible(server$stop())
    ),
    class = "tutor_board"
  )
  show_board(board, log_dir)
  invisible(board)
}

show_board <- function(board, log_dir) {
  if (isTRUE(getOption("jupyter.in_kernel"))) {
    frame_html <- python_module("tutor.board.frame")$frame_html
    IRdisplay::display_html(frame_html(board$url, log_dir, "tutor::launch_board"))
  } else {
    message("TensorBoard is at ", for_the_browser(board$url))
    viewer <- getOption("viewer") # RStudio and Positron set it
    if (is.function(viewer)) viewer(board$url)
  }
}

# On RStudio Server the browser is on another computer, and must go through the server.
for_the_browser <- function(url) {
  if (rstudioapi::isAvailable()) rstudioapi::translateLocalUrl(url, absolute = TRUE) else url
}

#' @export
print.tutor_board <- function(x, ...) {
  url <- for_the_browser(x$url)
  cat("<TensorBoard for ", encodeString(x$log_dir, quote = "'"), " at ", url, ">\n", sep = "")
  invisible(x)
}
