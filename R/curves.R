# Draws curves: a panel for each tag, a colour for each training, and held-out data dashed.
# A curve is a list of `tag`, `label`, `training`, `split`, `steps` and `values`.

curve_colours <- function() unname(grDevices::palette.colors(8)[c(6, 7, 1, 4, 8, 2, 3)])

dashes <- c(training = "solid", unnamed = "solid", validation = "dashed", test = "longdash")

draw_curves <- function(curves, ...) {
  field <- function(name) vapply(curves, function(curve) curve[[name]], "")
  style <- match(field("training"), unique(field("training"))) - 1
  looks <- data.frame(
    label = field("label"),
    col = curve_colours()[style %% length(curve_colours()) + 1],
    pch = c(1, 0, 2, 5, 6, 3, 4, 8)[style %% 8 + 1],
    lty = unname(dashes[field("split")])
  )
  # A run with both kinds of data has a solid line in the legend.
  keys <- looks[order(match(looks$label, looks$label), looks$lty != "solid"), ]
  keys <- keys[!duplicated(keys$label), ]
  tags <- unique(field("tag"))
  columns <- ceiling(sqrt(length(tags)))
  old <- graphics::par(
    mfrow = c(ceiling(length(tags) / columns), columns), mar = c(3, 3, 2, 1),
    mgp = c(1.8, 0.6, 0), oma = c(min(8, ceiling(nrow(keys) / 2)) + 1, 0, 0, 0)
  )
  # Black lines on no background would vanish in a dark theme.
  if (graphics::par("bg") == "transparent") old <- c(old, graphics::par(bg = "white"))
  on.exit(graphics::par(old))
  for (tag in tags) draw_panel(curves[field("tag") == tag], looks[field("tag") == tag, ], ...)
  # The legend goes below all panels. A new plot for it would be a second picture in a notebook.
  graphics::legend(
    graphics::grconvertX(0.5, "ndc"), graphics::grconvertY(0, "ndc"),
    xjust = 0.5, yjust = 0, xpd = NA, bty = "n", ncol = min(2, nrow(keys)), seg.len = 4,
    legend = keys$label, col = keys$col, lty = keys$lty, pch = keys$pch, lwd = 2,
    text.width = 1.1 * max(graphics::strwidth(keys$label)),
    plot = !identical(keys$label, ".") # the log's own folder is its only run, and has no name
  )
}

draw_panel <- function(curves, looks, ...) {
  steps <- lapply(curves, function(curve) as.double(curve$steps))
  values <- lapply(curves, function(curve) as.double(curve$values))
  finite <- Filter(is.finite, unlist(values))
  defaults <- list(
    x = range(unlist(steps)), y = if (length(finite)) range(finite) else c(1, 1),
    type = "n", xlab = "step", ylab = ""
  )
  do.call(graphics::plot, utils::modifyList(defaults, list(...)))
  tag <- curves[[1]]$tag
  width <- graphics::strwidth(tag, "inches", cex = 1, font = 2)
  graphics::title(tag, cex.main = min(1, graphics::par("pin")[1] * 1.2 / width))
  for (i in order(-lengths(steps))) { # the densest comes first, so that it hides no other
    graphics::lines(steps[[i]], values[[i]], col = looks$col[i], lty = looks$lty[i], lwd = 2)
    # Markers take turns, so that identical curves both show.
    every <- max(1, length(steps[[i]]) %/% 5)
    marked <- seq(1 + (every * (i - 1)) %/% length(curves), length(steps[[i]]), by = every)
    at <- list(x = steps[[i]][marked], y = values[[i]][marked])
    graphics::points(at, col = looks$col[i], pch = looks$pch[i])
  }
}
