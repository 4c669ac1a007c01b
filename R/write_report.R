#' Write a report on one or more logs
#'
#' Writes one HTML page that needs no network: the verdict and the findings of [inspect_log()],
#' then overlaid curves, distributions, images and manifests.
#'
#' @param logs One log or several, each a folder, an event file or a zip.
#' @param output The page to write, such as `"report.html"`.
#' @return `output`, invisibly.
#' @examples
#' \donttest{
#' log <- tempfile()
#' train_mnist(max_steps = 10, fake_data = TRUE, summaries_dir = log)
#' write_report(log, tempfile(fileext = ".html"))
#' }
#' @export
write_report <- function(logs, output) {
  logs <- lapply(unname(logs), log_path, "logs")
  if (!is.character(output) || length(output) != 1 || is.na(output)) {
    abort("`output` must be one path, such as \"report.html\".")
  }
  report <- python_module("tutor.views.report")
  with_tutor_errors(report$write_report(logs, log_path(output, "output")))
  invisible(output)
}
