"""What any reader would supply, with the checks that bear it out."""

from . import paper

paper.remark(
    "Prop. 1",
    r"The pure power \(1/(\alpha_m \omega^{2m})\) arises when the orders 0 to \(m - 1\) are all "
    r"left free, the variance of \(g\) itself among them.",
).claim(
    "Prop. 1",
    "Integral(omega^(2*m)*S(omega), (omega, -B, B)) == 2*pi*lambda^2"
    " and diverges(Integral(S(omega), (omega, -B, B)))",
    define="S(omega) = pi*lambda^2/(B*omega^(2*m))",
    assuming="B > 0, lambda > 0, m >= 1",
    integers="m",
    about=r"It meets the constraint of order \(m\), and has no finite variance.",
)

paper.remark("Sec. 1.1", r"The time transformation is stable for \(\beta > 0\), as (25) states.")

paper.remark(
    "(8)",
    "White noise is a maximiser of the rate in (8), and the Wiener process in (19), but not the "
    "only one: a rate does not notice finitely many samples. On a finite segment each is the only "
    "one.",
).claim(
    "(8)",
    "Limit((log(det(2*pi*exp(1)*C))/2 + (n - 2)*H(lambda))/n, n, oo) == H(lambda)",
    define="C = Matrix(lambda*r^|i - j|, (i, 1, 2), (j, 1, 2))",
    assuming="lambda > 0, 0 < r < 1",
    about="To correlate two samples of white noise leaves its rate as it was.",
)
