#' Write a report on one or more logs
#'
#' Writes one HTML page that needs no network: the verdict and its cause, each finding of
#' [inspect_log()] beside its plot, then overlaid curves, distributions, images and manifests.
#'
#' @param logs One log or several, each a folder, an event file or a zip. Two logs are compared,
#'   and so are the two demos in one folder. A folder's trainings are ranked.
#' @param output The page to write, such as `"report.html"`.
#' @param ... Not used. The option that follows must be named.
#' @param force Replace `output` even if it is not an earlier report.
#' @return `output`, invisibly.
#' @examples
#' \donttest{
#' log <- tempfile()
#' train_mnist(max_steps = 10, fake_data = TRUE, summaries_dir = log)
#' write_report(log, tempfile(fileext = ".html"))
#' }
#' @export
write_report <- function(logs, output, ..., force = FALSE) {
  check_no_dots(...)
  arguments <- list(
    lapply(unname(logs), one_path, "logs"), one_path(output),
    force = one_flag(force)
  )
  with_tutor_errors(do.call(python_module("tutor.api.report")$write_report, arguments))
  invisible(output)
}
