#' Read a log into a data frame
#'
#' Gives every point as it is stored: nothing is sampled, sorted or dropped. If a file is damaged,
#' you get all that precedes the damage, and a warning of class `tutor_damage`.
#'
#' @param log A folder, an event file or a zip.
#' @param ... Not used by `read_log()`, whose options must be named. `plot()` passes them on to
#'   [graphics::plot()].
#' @param kind What to read: `"scalar"`, `"histogram"`, `"image"`, `"audio"`, `"text"` or
#'   `"hparams"`.
#' @param tags Read or draw only the tags that match patterns such as `"*loss*"`. At most 36 are
#'   drawn.
#' @return A data frame with the columns `run`, `tag`, `step` (a double, so exact up to 2^53) and
#'   `wall_time` (seconds since 1970), and then by kind:
#'
#'   | kind | one row for each | columns |
#'   |---|---|---|
#'   | scalar | point | `value` |
#'   | histogram | bucket | `left`, `right`, `count` |
#'   | image | picture | `width`, `height`, `encoded` (a list of raw vectors) |
#'   | audio | clip | `label`, `encoded` |
#'   | text | string | `text` |
#'   | hparams | hyperparameter | `name`, `value` (as text) |
#'
#'   Scalars have the class `tutor_scalars`, for which `plot()` draws a panel for each tag and a
#'   colour for each training, with held-out data dashed. For histograms, `plot()` draws the last
#'   step of each tag.
#' @examples
#' \donttest{
#' load_tensorflow()
#' tf <- tensorflow::tf
#' log <- tempfile()
#' writer <- tf$summary$create_file_writer(log)
#' with(writer$as_default(), for (step in 1:20) tf$summary$scalar("loss", 1 / step, step = step))
#' writer$close()
#' scalars <- read_log(log)
#' head(scalars)
#' plot(scalars)
#' }
#' @export
read_log <- function(log, ..., kind = "scalar", tags = NULL) {
  check_no_dots(...)
  log <- one_path(log)
  kind <- one_text(kind)
  result <- from_python("read_log", list(log, kind, unname(optional(tags, texts))), "table")
  for (message in result$warnings) warning(warningCondition(message, class = "tutor_damage"))
  frame <- result$table
  if (kind == "scalar") class(frame) <- c("tutor_scalars", class(frame))
  if (kind == "histogram") class(frame) <- c("tutor_histograms", class(frame))
  frame
}

#' @param x The scalars or histograms from `read_log()`, or some of their rows.
#' @rdname read_log
#' @export
plot.tutor_scalars <- function(x, tags = NULL, ...) {
  if (!all(c("run", "tag", "step", "value") %in% names(x))) {
    return(plot(as.data.frame(x), ...))
  }
  tags <- tags_to_draw(unique(x$tag), tags, "scalars")
  points <- as.data.frame(x)
  place <- curve_of(points)
  firsts <- points[!duplicated(place), ]
  arguments <- list(unname(texts(firsts$run)), unname(texts(firsts$tag)))
  about <- from_python("trainings_and_splits", arguments, "table")$table
  by_place <- split(points, place)
  curves <- lapply(which(firsts$tag %in% tags), function(i) {
    list(
      tag = as.character(firsts$tag[i]), label = as.character(firsts$run[i]),
      training = about$training[i], split = about$split[i],
      steps = by_place[[i]]$step, values = by_place[[i]]$value
    )
  })
  draw_curves(curves, ...)
  invisible(x)
}

#' @rdname read_log
#' @export
plot.tutor_histograms <- function(x, tags = NULL, ...) {
  if (!all(c("run", "tag", "step", "left", "right", "count") %in% names(x))) {
    return(plot(as.data.frame(x), ...))
  }
  buckets <- as.data.frame(x)[x$tag %in% tags_to_draw(unique(x$tag), tags, "histograms"), ]
  buckets <- buckets[buckets$step == stats::ave(buckets$step, curve_of(buckets), FUN = max), ]
  # An outline of the bars: each bucket gives a point at its left edge, and one at its right.
  outline <- buckets[rep(seq_len(nrow(buckets)), each = 2), c("run", "tag")]
  outline$step <- c(rbind(buckets$left, buckets$right))
  outline$value <- rep(buckets$count, each = 2)
  labels <- list(xlab = "value, at the last step", ylab = "count")
  do.call(plot.tutor_scalars, c(list(outline), utils::modifyList(labels, list(...))))
  invisible(x)
}

# A factor with a level for each pair of a run and a tag.
curve_of <- function(rows) {
  pairs <- paste(match(rows$run, rows$run), match(rows$tag, rows$tag))
  factor(pairs, unique(pairs))
}

tags_to_draw <- function(tags, patterns, what) {
  if (!is.null(patterns)) {
    patterns <- unname(texts(patterns, "tags"))
    tags <- unlist(python_module("tutor.patterns")$matching_any(patterns, as.list(tags)))
  }
  if (length(tags) == 0) abort("There are no ", what, " to draw. unique(x$tag) lists the tags.")
  if (length(tags) > 36) {
    message("Drawing the first 36 of ", length(tags), " tags. Choose others with `tags`.")
  }
  utils::head(tags, 36)
}
