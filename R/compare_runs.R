#' Say which training is best
#'
#' Gives a row for each training in a folder, with its `train` and `validation` together, the best
#' first. It prints with the measure that ranks it, and with what the log cannot show.
#'
#' @param log A folder that holds the trainings, or a zip of it.
#' @param ... Not used by `compare_runs()`, whose options must be named. `plot()` passes them on
#'   to [graphics::plot()].
#' @param by The measure, such as `"loss"` or `"validation/auc"`. By default, a held-out score or
#'   loss.
#' @param best `"low"` or `"high"`, for a measure whose name does not tell which is good.
#' @param group_seeds Make one row of the trainings that differ only in their seed.
#' @return A data frame of class `tutor_runs`. Its columns are `run` (the training's folder), the
#'   settings that vary, `best`, `best_step`, `last`, `last_step` and `finding`. With
#'   `group_seeds`, the results are `mean`, `spread` and `seeds`. The attribute `notes` has the
#'   sentences that are printed.
#'
#'   `plot()` draws the measure of the first seven rows, with held-out data dashed.
#' @examples
#' \donttest{
#' log <- tempfile()
#' for (rate in c(0.001, 0.01)) {
#'   folder <- file.path(log, rate)
#'   train_mnist(max_steps = 20, learning_rate = rate, fake_data = TRUE, summaries_dir = folder)
#' }
#' runs <- compare_runs(log)
#' runs
#' plot(runs)
#' }
#' @export
compare_runs <- function(log, ..., by = NULL, best = NULL, group_seeds = FALSE) {
  check_no_dots(...)
  arguments <- list(
    one_path(log), optional(by, one_text), optional(best, one_text), one_flag(group_seeds)
  )
  result <- from_python("compare_runs", arguments, "table")
  structure(
    result$table,
    notes = as_native(unlist(result$notes)), curves = result$curves,
    class = c("tutor_runs", "data.frame")
  )
}

#' @export
print.tutor_runs <- function(x, ...) {
  writeLines(as.character(attr(x, "notes")))
  NextMethod()
}

# Jupyter and knitr show a data frame without print(), and so without the notes.
# nolint start: object_name_linter.
#' @exportS3Method repr::repr_html
repr_html.tutor_runs <- function(obj, ...) {
  notes <- gsub("<", "&lt;", gsub("&", "&amp;", attr(obj, "notes"), fixed = TRUE), fixed = TRUE)
  paste(c(sprintf("<p>%s</p>", notes), repr::repr_html(as.data.frame(obj), ...)), collapse = "\n")
}

#' @exportS3Method repr::repr_text
repr_text.tutor_runs <- function(obj, ...) {
  paste(c(attr(obj, "notes"), repr::repr_text(as.data.frame(obj), ...)), collapse = "\n")
}

# Without these two forms, an exported notebook takes the HTML or the text.
#' @exportS3Method repr::repr_markdown
repr_markdown.tutor_runs <- function(obj, ...) NULL

#' @exportS3Method repr::repr_latex
repr_latex.tutor_runs <- function(obj, ...) NULL

#' @exportS3Method knitr::knit_print
knit_print.tutor_runs <- function(x, ...) print(x)
# nolint end

# R would drop the notes and the curves where columns are chosen, as subset() does.
#' @export
`[.tutor_runs` <- function(x, ...) {
  part <- NextMethod()
  if (!is.data.frame(part)) return(part)
  structure(part, notes = attr(x, "notes"), curves = attr(x, "curves"))
}

#' @param x The table from `compare_runs()`, or some of its rows.
#' @rdname compare_runs
#' @export
plot.tutor_runs <- function(x, ...) {
  if (!"run" %in% names(x)) {
    return(plot(as.data.frame(x), ...))
  }
  curves <- attr(x, "curves")
  trainings <- as_native(vapply(curves, function(curve) curve$training, ""))
  rows <- intersect(x$run, trainings)
  if (length(rows) == 0) abort("There is no measure to draw. Name one with `by`.")
  most <- length(curve_colours())
  if (length(rows) > most) {
    message("Drawing the first ", most, " of ", length(rows), " rows. Select rows for others.")
  }
  draw_curves(curves[order(match(trainings, utils::head(rows, most)), na.last = NA)], ...)
  invisible(x)
}
