poly_exp_sum <- function(x, order, bandwidth) {
  loadNamespace("FKSUM")
  k <- 0:order
  beta <- 1 / factorial(k) / (2 * (order + 1))
  scale <- bandwidth / sqrt(2 * sum(beta * factorial(k + 2)))
  weights <- rep(1, length(x))
  function() FKSUM::fk_sum(x, weights, scale, beta = beta) / scale
}
