tf <- tensorflow::tf

mixed_log <- function() {
  log <- tempfile("журнал ")
  write_with_tensorflow(file.path(log, "학습"), {
    tf$summary$scalar("손실", 0.5, step = -1L)
    tf$summary$scalar("손실", NaN, step = tf$cast(tf$constant(2^40 + 1, "float64"), "int64"))
    tf$summary$scalar("accuracy [top 1]", 0.25, step = 1L)
    tf$summary$histogram("weights", c(1, 2, 2, 3), step = 1L, buckets = 2L)
    tf$summary$image("digit", array(0, c(1, 2, 3, 1)), step = 1L)
    tf$summary$text("note", reticulate::py_eval("'a\\0é'", convert = FALSE), step = 1L)
  })
  log
}

test_that("large steps, NaN and non-ASCII names survive", {
  scalars <- read_log(mixed_log())
  expect_s3_class(scalars, c("tutor_scalars", "data.frame"), exact = TRUE)
  expect_named(scalars, c("run", "tag", "step", "wall_time", "value"))
  expect_identical(scalars$run, rep("학습", 3))
  expect_identical(scalars$tag, c("손실", "손실", "accuracy [top 1]"))
  expect_identical(scalars$step, c(-1, 2^40 + 1, 1))
  expect_identical(scalars$value, c(0.5, NaN, 0.25))
})

test_that("each kind is a data frame, also when it is empty", {
  log <- mixed_log()
  expect_identical(read_log(log, kind = "histogram")$count, c(1, 3))
  expect_identical(read_log(log, kind = "text")$text, "a\\x00é")
  images <- read_log(log, kind = "image")
  expect_identical(c(images$width, images$height), c(3, 2))
  expect_identical(images$encoded[[1]][2:4], charToRaw("PNG"))
  expect_identical(dim(read_log(log, kind = "audio")), c(0L, 6L))
  expect_error(read_log(log, kind = "graph"), "one of scalar", class = "tutor_error")
})

test_that("damage is a warning, and what precedes it is kept", {
  log <- mixed_log()
  file <- list.files(log, recursive = TRUE, full.names = TRUE)
  writeBin(readBin(file, "raw", file.size(file) - 1), file)
  expect_warning(scalars <- read_log(log), "from byte", class = "tutor_damage")
  expect_identical(nrow(scalars), 3L)
})

test_that("plot draws the chosen tags and leaves the device's settings alone", {
  scalars <- read_log(mixed_log())
  scalars$run <- "train"
  scalars$tag[1:2] <- "loss"
  file <- withr::local_tempfile()
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  before <- graphics::par("mfrow", "mar", "oma", "bg")
  plot(scalars, tags = "acc*[top ?]")
  expect_identical(graphics::par("mfrow", "mar", "oma", "bg"), before)
  expect_error(plot(scalars, tags = "nothing"), "no scalars", class = "tutor_error")
  grDevices::dev.off()
  drawn <- function(text) any(grepl(text, readLines(file), fixed = TRUE, useBytes = TRUE))
  expect_true(drawn("(accuracy [top 1])") && drawn("(train)"))
  expect_false(drawn("(loss)"))
  expect_true(drawn("1.000 1.000 1.000 scn")) # a white background, for dark themes
})

test_that("tags are chosen by patterns", {
  log <- mixed_log()
  expect_identical(read_log(log, tags = "acc*")$value, 0.25)
  expect_identical(nrow(read_log(log, tags = c("acc*", "손실"))), 3L)
  expect_error(read_log(log, tags = "nothing"), "No scalar tag matches", class = "tutor_error")
})

test_that("plot draws histograms without a warning", {
  buckets <- read_log(mixed_log(), kind = "histogram")
  buckets$run <- "train"
  file <- withr::local_tempfile()
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  expect_silent(plot(buckets))
  grDevices::dev.off()
  expect_true(any(grepl("(weights)", readLines(file), fixed = TRUE, useBytes = TRUE)))
})
