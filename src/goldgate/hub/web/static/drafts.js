// Tries the checks after each edit, and saves without leaving the page, so that no refusal loses the form.
const form = document.getElementById("draft");
const checks = document.getElementById("checks");
let isWaiting = false;
let isOutdated = false;
let timer;

const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

function post(intent) {
  const body = new URLSearchParams(new FormData(form));
  body.set("intent", intent);
  return fetch(form.action, { method: "POST", body }).catch(() => {
    throw new Error("The hub cannot be reached. Try again.");
  });
}

async function send(intent) {
  let response = await post(intent);
  if (response.status === 403) {
    // Signing in again changes the token that forms carry.
    const token = (await parsed(await fetch(form.action))).querySelector("#draft [name=csrf]");
    if (token) form.elements.csrf.value = token.value;
    response = await post(intent);
  }
  if (response.status === 401) throw new Error("You are signed out. Sign in in another tab, then try again.");
  const type = response.headers.get("content-type") ?? "";
  if (type.includes("json")) throw new Error((await response.json()).detail);
  if (!response.ok && ![400, 409].includes(response.status)) throw new Error(`The hub answered ${response.status}.`);
  return response;
}

function showTrials(page) {
  const fresh = page.querySelectorAll(".trial");
  checks.querySelectorAll(".trial").forEach((trial, n) => {
    if (trial.textContent !== fresh[n]?.textContent) trial.replaceChildren(...(fresh[n]?.childNodes ?? []));
  });
}

// One request at a time, so that a slow answer never replaces a newer one.
async function tryChecks() {
  if (isWaiting) return;
  isWaiting = true;
  while (isOutdated) {
    isOutdated = false;
    await send("try").then(parsed).then(showTrials, (error) => {
      for (const row of checks.children) {
        row.querySelector(".trial").textContent = row.querySelector("select").value ? `Not tried. ${error.message}` : "";
      }
    });
  }
  isWaiting = false;
  form.setAttribute("aria-busy", "false");
}

function schedule(delayMs) {
  isOutdated = true;
  form.setAttribute("aria-busy", "true");
  clearTimeout(timer);
  timer = setTimeout(tryChecks, delayMs);
}

async function save(button) {
  const refusal = document.getElementById("refusal");
  button.disabled = true;
  try {
    const response = await send("save");
    if (response.redirected) return location.assign(response.url);
    refusal.replaceChildren(...(await parsed(response)).getElementById("refusal").childNodes);
  } catch (error) {
    const notice = Object.assign(document.createElement("p"), { className: "notice fail", role: "alert" });
    notice.textContent = `Not saved. ${error.message}`;
    refusal.querySelector(".notice")?.remove();
    refusal.append(notice);
  } finally {
    button.disabled = false;
  }
  refusal.focus();
}

// A row shows its text only where its check takes one, and a blank row always waits at the end.
function arrangeRows() {
  const last = checks.lastElementChild;
  if (last.querySelector("select").value) {
    const blank = checks.appendChild(last.cloneNode(true));
    const number = checks.children.length;
    Object.assign(blank.querySelector("select"), { value: "", ariaLabel: `Check ${number}` });
    Object.assign(blank.querySelector("textarea"), { value: "", ariaLabel: `Text of check ${number}` });
    blank.querySelector(".trial").replaceChildren();
  }
  for (const row of checks.children) {
    const [select, text] = row.querySelectorAll("select, textarea");
    select.options[0].text = select.value ? "Remove this check" : "Choose a check…";
    text.placeholder = select.selectedOptions[0].dataset.hint;
    text.hidden = !text.placeholder && Boolean(select.value || !text.value);
  }
}

form.addEventListener("input", ({ target }) => {
  if (target.name === "check") {
    if (!target.value) target.nextElementSibling.value = "";
    arrangeRows();
  }
  if (["check", "value", "input", "answer"].includes(target.name)) schedule(target.name === "check" ? 0 : 300);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter?.value === "save") save(event.submitter);
  else schedule(0);
});
arrangeRows();
