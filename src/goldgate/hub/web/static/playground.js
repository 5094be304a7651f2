// Posts the form after each edit and swaps in the new outcome. The server does all the scoring.
const form = document.getElementById("trial");
const outcome = document.getElementById("outcome");
const announcement = document.getElementById("announcement");
let isWaiting = false;
let isOutdated = false;
let timer;

async function fetchOutcome() {
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (response.status === 401) throw new Error("You are signed out. Sign in in another tab, then reload.");
  if (!response.ok) throw new Error((await response.json()).detail);
  return new DOMParser().parseFromString(await response.text(), "text/html").getElementById("outcome");
}

function show(fresh) {
  const opened = new Set([...outcome.querySelectorAll("details[open]")].map(nameOf));
  for (const details of fresh.querySelectorAll("details")) details.open = opened.has(nameOf(details));
  outcome.replaceChildren(...fresh.childNodes);
}

function nameOf(details) {
  return details.querySelector("summary strong").textContent;
}

// The old outcome goes, since it is no longer that of what the form holds.
function showFailure(error) {
  const notice = document.createElement("p");
  notice.className = "notice fail";
  notice.textContent = `Nothing was scored. ${error.message}`;
  outcome.replaceChildren(notice);
}

// One request at a time, so that a slow answer never replaces a newer one.
async function recompute() {
  if (isWaiting) return;
  isWaiting = true;
  while (isOutdated) {
    isOutdated = false;
    await fetchOutcome().then(show, showFailure);
  }
  isWaiting = false;
  outcome.setAttribute("aria-busy", "false");
  announcement.textContent = outcome.querySelector(".verdict, .notice").textContent;
}

function schedule(delayMs) {
  isOutdated = true;
  outcome.setAttribute("aria-busy", "true");
  clearTimeout(timer);
  timer = setTimeout(recompute, delayMs);
}

document.addEventListener("input", (event) => {
  form.elements.points.value = form.elements.threshold.value;
  schedule(event.target.type === "range" ? 0 : 300);
});
// After Back, the browser puts the edits into a page that the server drew for other input.
window.addEventListener("pageshow", () => {
  const { cases, answers, threshold, points } = form.elements;
  points.value = threshold.value;
  if ([cases, answers, threshold].some((field) => field.value !== field.defaultValue)) schedule(0);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  schedule(0);
});
