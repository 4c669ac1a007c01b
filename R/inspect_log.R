#' Say what a log holds and what is wrong with it
#'
#' Lists a log's runs, tags and steps, and then what would make TensorBoard look wrong, each
#' finding with its cause and a fix.
#'
#' @param log A folder, one event file, or a zip of a folder.
#' @return A list that prints as `tutor inspect` does, with
#' * `healthy`: `TRUE` when there are no errors and no warnings.
#' * `findings`: a data frame with `code`, `severity` (`"error"`, `"warning"` or `"note"`), `run`,
#'   `tag`, `message` and `fix`.
#' * `tags`: a data frame with `run`, `tag`, `kind`, `points`, `first_step` and `last_step`.
#' @examples
#' \donttest{
#' log <- tempfile()
#' dir.create(log)
#' file.create(file.path(log, "events.out.tfevents.1"))
#' inspection <- inspect_log(log)
#' inspection
#' inspection$findings$code
#' }
#' @export
inspect_log <- function(log) {
  log <- one_path(log)
  inspection <- with_tutor_errors(python_module("tutor.api.inspect")$inspect_log(log))
  columns <- python_module("tutor.views.inspection")$as_columns(inspection)
  findings <- as.data.frame(lapply(columns$findings, as.character))
  findings[findings == ""] <- NA
  tags <- data.frame(
    lapply(columns$tags[c("run", "tag", "kind")], as.character),
    lapply(columns$tags[c("points", "first_step", "last_step")], as.numeric)
  )
  structure(
    list(healthy = inspection$healthy, findings = findings, tags = tags),
    text = reticulate::py_str(inspection), class = "tutor_inspection"
  )
}

#' @export
format.tutor_inspection <- function(x, ...) {
  attr(x, "text")
}

#' @export
print.tutor_inspection <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
