# Each ICA function separates blends of `count` columns, and gives their unmixing matrices side by side, with a
# column for each source.

each_blend <- function(x, count, separate) {
  blends <- lapply(seq(0, ncol(x) - 1, count), function(first) x[, first + seq_len(count)])
  function() do.call(cbind, lapply(blends, function(blend) with(separate(blend), K %*% W)))
}

fksum_ica <- function(x, count, ..., nbin = NULL) {
  loadNamespace("FKSUM")
  each_blend(x, count, function(blend) FKSUM::fk_ICA(blend, count, nbin = nbin))
}

fksum_binned_ica <- function(x, count, ...) fksum_ica(x, count, nbin = 5000)

fast_ica <- function(x, count, ...) {
  loadNamespace("fastICA")
  each_blend(x, count, function(blend) {
    set.seed(1)
    fastICA::fastICA(blend, count, method = "C")
  })
}

opnb <- function(x, y, test, ...) {
  loadNamespace("OPNB")
  function() as.numeric(predict(OPNB::OPNB(x, y), test)$class)
}

standardised <- function(x, by = x) scale(x, colMeans(by), apply(by, 2, sd))

fksum_regression <- function(x, y, test, terms, ...) {
  loadNamespace("FKSUM")
  test <- standardised(test, x)
  x <- standardised(x)
  function() predict(FKSUM::fk_ppr(x, y, nterms = terms), test)
}

ppr_regression <- function(x, y, test, terms, ...) {
  test <- standardised(test, x)
  x <- standardised(x)
  function() predict(ppr(x, y, nterms = terms), test)
}

fksum_hyperplane <- function(x, ...) {
  loadNamespace("FKSUM")
  function() with(FKSUM::fk_mdh(x), drop(x %*% v) > drop(b))
}
