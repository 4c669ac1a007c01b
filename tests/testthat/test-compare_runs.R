tf <- tensorflow::tf

search_log <- function() {
  log <- tempfile()
  hp <- reticulate::import("tensorboard.plugins.hparams.api")
  for (wide in c(FALSE, TRUE)) {
    for (seed in 1:2) {
      folder <- file.path(log, if (wide) "wide" else "narrow", seed)
      write_with_tensorflow(folder, hp$hparams(list(wide = wide, seed = seed, step = "x")))
      for (run in c("train", "validation")) {
        values <- c(0.125, 0.25 + wide / 2 + seed / 64, 0.25)
        write_with_tensorflow(file.path(folder, run), {
          for (step in 1:3) tf$summary$scalar("accuracy", values[step], step = step)
        })
      }
    }
  }
  log
}

test_that("the table has Python's columns, and prints with its measure", {
  load_tensorflow()
  log <- search_log()
  runs <- compare_runs(log)
  expect_s3_class(runs, c("tutor_runs", "data.frame"), exact = TRUE)
  expect_named(runs, names(python_module("tutor")$compare_runs(log) |> reticulate::py_to_r()))
  expect_identical(runs$run, c("wide/2", "wide/1", "narrow/2", "narrow/1"))
  expect_identical(runs$wide, c(TRUE, TRUE, FALSE, FALSE))
  expect_identical(runs$best_step, rep(2, 4))
  expect_identical(runs$finding, rep(NA_character_, 4))
  expect_output(print(subset(runs, wide, c(run, best))), "^Ranked by validation accuracy.*wide/2")
  expect_identical(runs[, "seed"], c(2, 1, 2, 1))

  grouped <- compare_runs(log, group_seeds = TRUE)
  expect_named(grouped, c("run", "wide", "mean", "spread", "seeds", "finding"))
  expect_equal(grouped$spread[1], stats::sd(runs$best[1:2]))
  expect_identical(compare_runs(log, by = "accuracy", best = "low")$best, rep(0.125, 4))
  expect_error(compare_runs(log, by = "auc"), "validation/accuracy", class = "tutor_error")
  expect_error(compare_runs(log, "accuracy"), "unnamed", class = "tutor_error")
})

test_that("plot draws the chosen rows, with held-out data dashed", {
  load_tensorflow()
  runs <- compare_runs(search_log(), group_seeds = TRUE)
  file <- withr::local_tempfile()
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  expect_silent(plot(runs[1, ]))
  expect_error(plot(runs[0, ]), "no measure", class = "tutor_error")
  grDevices::dev.off()
  drawn <- function(text) any(grepl(text, readLines(file), useBytes = TRUE))
  expect_true(drawn("wide ..validation") && drawn("^\\[ [0-9. ]+\\] 0 d"))
  expect_false(drawn("narrow"))
})

test_that("Jupyter and knitr show the sentences", {
  skip_if_not_installed("repr")
  skip_if_not_installed("knitr")
  notes <- c("Ranked by loss.", "Cannot tell '<a>' from 'b'.")
  runs <- structure(data.frame(run = "b"), notes = notes, class = c("tutor_runs", "data.frame"))
  expect_match(repr::repr_html(runs), "^<p>Ranked by loss.</p>.*'&lt;a>'.*<td>b</td>")
  expect_match(repr::repr_text(runs), "^Ranked by loss.\nCannot tell[^\n]*\n +run", perl = TRUE)
  expect_null(repr::repr_markdown(runs))
  expect_null(repr::repr_latex(runs))
  expect_output(knitr::knit_print(runs), "^Ranked by loss.\nCannot tell")
})
