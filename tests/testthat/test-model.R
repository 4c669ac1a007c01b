test_that("layers and summaries work in a model of one's own, eagerly and traced", {
  first <- nn_layer(3, 2, "first")
  second <- nn_layer(2, 1, "second", act = tf$tanh)
  x <- matrix(1:6 / 10, nrow = 2)
  expected <- tanh(pmax(x %*% as.array(first$weights) + 0.1, 0) %*% as.array(second$weights) + 0.1)

  for (wrap in list(identity, tensorflow::tf_function)) {
    log <- withr::local_tempdir()
    writer <- tf$summary$create_file_writer(log)
    step <- wrap(function(x) {
      with(writer$as_default(step = 1L), {
        with(tf$name_scope("counts"), variable_summaries(c(1, 2, 3, 6)))
        variable_summaries(first(x)) # a lazy argument must not fall into our scope
        second(first(x))
      })
    })
    expect_equal(as.array(step(tf$constant(x))), expected, tolerance = 1e-6)
    writer$close()
    scalars <- read_log(log)
    expect_true("first/weights/summaries/mean" %in% scalars$tag)
    expect_false(any(grepl("^(summaries|second).*first", scalars$tag)))
    counts <- scalars[startsWith(scalars$tag, "counts/"), ]
    expect_equal(sort(counts$value), c(1, sqrt(3.5), 3, 6), tolerance = 1e-6)
  }
})

test_that("fast_histogram writes what the stock histogram does", {
  load_tensorflow()
  logs <- c(withr::local_tempdir(), withr::local_tempdir())
  values <- c(0.1, 0.25, 3, 3, 8)
  with(tf$summary$create_file_writer(logs[1])$as_default(), {
    fast_histogram("values", values, step = 3, buckets = 5)
  })
  with(tf$summary$create_file_writer(logs[2])$as_default(), {
    tf$summary$histogram("values", values, step = 3L, buckets = 5L)
  })
  expect_true(validate_logs(logs[1], logs[2], level = "values")$identical)
})
