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
#'   line for each run.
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
read_log <- function(log, ..., kind = "scalar") {
  check_no_dots(...)
  log <- one_path(log)
  kind <- one_text(kind)
  result <- from_python("read_log", list(log, kind), "table")
  for (message in result$warnings) warning(warningCondition(message, class = "tutor_damage"))
  frame <- result$table
  if (kind == "scalar") class(frame) <- c("tutor_scalars", class(frame))
  frame
}

#' @param x The scalars from `read_log()`, or some of their rows.
#' @param tags Draw only the tags that match patterns such as `"*loss*"`. At most 36 are drawn.
#' @rdname read_log
#' @export
plot.tutor_scalars <- function(x, tags = NULL, ...) {
  if (!all(c("run", "tag", "step", "value") %in% names(x))) {
    return(plot(as.data.frame(x), ...))
  }
  shown <- tags_to_draw(unique(x$tag), tags)
  # The densest run comes first, so that it hides no other.
  runs <- names(sort(table(x$run[x$tag %in% shown]), decreasing = TRUE))
  colours <- rep_len(grDevices::palette.colors(8)[c(6, 7, 1, 4, 8, 2, 3)], length(runs))
  dashes <- rep_len(1:4, length(runs))
  columns <- ceiling(sqrt(length(shown)))
  legend_columns <- min(3, length(runs))
  old <- graphics::par(
    mfrow = c(ceiling(length(shown) / columns), columns), mar = c(3, 3, 2, 1),
    mgp = c(1.8, 0.6, 0), oma = c(min(6, ceiling(length(runs) / legend_columns)) + 1, 0, 0, 0)
  )
  # Black lines on no background would vanish in a dark theme.
  if (graphics::par("bg") == "transparent") old <- c(old, graphics::par(bg = "white"))
  on.exit(graphics::par(old))
  for (tag in shown) draw_tag(x[x$tag == tag, ], runs, colours, dashes, ...)
  # The legend goes below all panels. A new plot for it would be a second picture in a notebook.
  graphics::legend(
    graphics::grconvertX(0.5, "ndc"), graphics::grconvertY(0, "ndc"),
    xjust = 0.5, yjust = 0, xpd = NA,
    legend = runs, col = colours, lty = dashes, lwd = 2, ncol = legend_columns, bty = "n",
    plot = !identical(runs, ".") # the log's own folder is its only run, and has no name to show
  )
  invisible(x)
}

tags_to_draw <- function(tags, patterns) {
  if (!is.null(patterns)) {
    patterns <- unname(texts(patterns, "tags"))
    tags <- unlist(python_module("tutor.patterns")$matching_any(patterns, as.list(tags)))
  }
  if (length(tags) == 0) abort("There are no scalars to draw. unique(x$tag) lists the tags.")
  if (length(tags) > 36) {
    message("Drawing the first 36 of ", length(tags), " tags. Choose others with `tags`.")
  }
  utils::head(tags, 36)
}

draw_tag <- function(points, runs, colours, dashes, ...) {
  finite <- points$value[is.finite(points$value)]
  defaults <- list(
    x = range(points$step), y = if (length(finite)) range(finite) else c(1, 1),
    type = "n", xlab = "step", ylab = ""
  )
  do.call(graphics::plot, utils::modifyList(defaults, list(...)))
  tag <- points$tag[1]
  width <- graphics::strwidth(tag, "inches", cex = 1, font = 2)
  graphics::title(tag, cex.main = min(1, graphics::par("pin")[1] * 1.2 / width))
  for (i in seq_along(runs)) {
    own <- points[points$run == runs[i], ]
    type <- if (nrow(own) <= 20) "o" else "l"
    graphics::lines(own$step, own$value, type, pch = 20, col = colours[i], lty = dashes[i], lwd = 2)
  }
}
