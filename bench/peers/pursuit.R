# Each ICA function gives the unmixing matrix with a column for each source.

fksum_ica <- function(x, ..., nbin = NULL) {
  loadNamespace("FKSUM")
  function() with(FKSUM::fk_ICA(x, ncol(x), nbin = nbin), K %*% W)
}

fksum_binned_ica <- function(x, ...) fksum_ica(x, nbin = 5000)

fast_ica <- function(x, ...) {
  loadNamespace("fastICA")
  function() {
    set.seed(1)
    with(fastICA::fastICA(x, ncol(x), method = "C"), K %*% W)
  }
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
