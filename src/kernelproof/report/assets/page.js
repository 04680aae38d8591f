// Narrow the page to the claims that match the search box and the chosen verdict.
const form = document.querySelector("nav form");
const [search, choice, count] = form.elements;
const cards = [...document.querySelectorAll(".card")];

function narrow() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const narrowed = words.length > 0 || choice.value !== "";
  for (const card of cards) {
    const text = (card.firstElementChild.textContent + card.lastElementChild.textContent).toLowerCase();
    const chosen = choice.value === "" || card.classList.contains(choice.value);
    card.hidden = !(chosen && words.every((word) => text.includes(word)));
  }
  document.body.classList.toggle("narrowed", narrowed);
  count.value = narrowed ? `${cards.filter((card) => !card.hidden).length} of ${cards.length}` : "";
}

form.hidden = cards.length < 2;
form.addEventListener("input", () => {
  narrow();
  scrollTo(0, 0);
});
form.addEventListener("submit", (event) => event.preventDefault());
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", () => {
    form.reset();
    narrow();
  });
}
