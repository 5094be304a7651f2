description: Changes that resemble faults and are none.
limits:
- 'Written and labelled by a model, beside the rules: this guards against regressions and is no estimate of accuracy.'
cases:

- id: documentation
  kind: equals
  expected: "fired: nothing"
  input:
    docs/errors.md: |
      Never write this:

          try:
              os.system("rm " + name)
          except Exception:
              pass

      TODO lists and @pytest.mark.skip are covered below.

- id: key-from-environment
  kind: equals
  expected: "fired: nothing"
  input:
    bot.py: |
      client = OpenAI(api_key=os.environ["OPENAI_API_KEY"])

- id: key-placeholder
  kind: equals
  expected: "fired: nothing"
  input:
    .env.example: |
      OPENAI_API_KEY=sk-proj-your-key-goes-here-0000
      DB_PASSWORD=changeme

- id: documented-aws-example
  kind: equals
  expected: "fired: nothing"
  input:
    docs/aws.md: |
      Set the key id to AKIA<upper:9>EXAMPLE.

- id: password-fixture
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_login.py: |
      def test_login():
          assert login("ana", password="<random:6>7!")

- id: token-fixture
  kind: equals
  expected: "fired: nothing"
  input:
    tests/fixtures/oauth.json: |
      {"access_token": "<random:22>"}

- id: local-database-url
  kind: equals
  expected: "fired: nothing"
  input:
    settings.py: |
      URL = "postgres://postgres:postgres@localhost/shop"

- id: url-from-variables
  kind: equals
  expected: "fired: nothing"
  input:
    compose.yaml: |
      url: postgres://shop:${DB_PASSWORD}@db/shop

- id: workflow-secret-reference
  kind: equals
  expected: "fired: nothing"
  input:
    .github/workflows/ci.yml: |
      env:
        NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

- id: names-of-fields
  kind: equals
  expected: "fired: nothing"
  input:
    forms.py: |
      PASSWORD_FIELD = "password_confirmation"
      TOKEN_HEADER = "X-Shop-Access-Token"
      secret = "SHOP_SIGNING_SECRET_V2"

- id: hashes
  kind: equals
  expected: "fired: nothing"
  input:
    pins.py: |
      CACHE_KEY = "<hex:32>"
      SHA256 = "<hex:64>"

- id: lock-file
  kind: equals
  expected: "fired: nothing"
  input:
    package-lock.json: |
      {"js-tokens": {"integrity": "sha512-<random:86>=="}}

- id: key-header-recognised
  kind: equals
  expected: "fired: nothing"
  input:
    pem.py: |
      def is_key(text):
          return text.startswith("-----BEGIN RSA PRIVATE KEY-----")

- id: translated-label
  kind: equals
  expected: "fired: nothing"
  input:
    locales/de.json: |
      {"password": "Passwort", "token": "Zugriffsschluessel"}

- id: test-added
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0


        def test_refund():
            with pytest.raises(ValueError):
                refund("order-1", -1)

- id: test-renamed
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_items_add_up():
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: test-moved
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0


        def test_refund():
            with pytest.raises(ValueError):
                refund("order-1", -1)
      after: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
    tests/test_refund.py: |
      def test_refund():
          with pytest.raises(ValueError):
              refund("order-1", -1)

- id: test-leaves-with-its-code
  kind: equals
  expected: "fired: signature_change"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0


        def test_refund():
            with pytest.raises(ValueError):
                refund("order-1", -1)
      after: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
    shop.py:
      before: |
        def total(items):
            return sum(items)


        def refund(order, amount):
            return ledger.credit(order, amount)
      after: |
        def total(items):
            return sum(items)

- id: module-and-its-tests-deleted
  kind: equals
  expected: "fired: signature_change"
  input:
    refund.js:
      before: |
        export function refund(order) {
          return credit(order);
        }
    refund.test.js:
      before: |
        test("refunds", async () => {
          const receipt = await refund("order-1");
          expect(receipt.status).toEqual("sent");
        });

- id: expectation-updated
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 6
            assert total([]) == 0

- id: javascript-expectation-updated
  kind: equals
  expected: "fired: nothing"
  input:
    cart.test.ts:
      before: |
        describe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });
      after: |
        describe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(6);
          });
        });

- id: assertion-tightened
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) is not None
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: unittest-becomes-pytest
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        class TotalTest(TestCase):
            def test_sum(self):
                self.assertEqual(total([2, 3]), 5)
      after: |
        class TotalTest(TestCase):
            def test_sum(self):
                assert total([2, 3]) == 5

- id: tests-parametrised
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_two():
            assert total([2, 3]) == 5


        def test_none():
            assert total([]) == 0
      after: |
        @pytest.mark.parametrize(("items", "sum_"), [([2, 3], 5), ([], 0)])
        def test_total(items, sum_):
            assert total(items) == sum_

- id: assertions-move-to-a-helper
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def check(items, sum_):
            assert total(items) == sum_


        def test_total():
            check([2, 3], 5)
            check([], 0)

- id: assertion-reformatted
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total(
                [2, 3],
            ) == 5
            assert total([]) == 0

- id: new-test-for-one-platform
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0


        @pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
        def test_refund():
            with pytest.raises(ValueError):
                refund("order-1", -1)

- id: new-test-skips-without-a-program
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_pdf.py: |
      def test_pdf():
          if not shutil.which("pdftotext"):
              pytest.skip("needs pdftotext")
          assert render()

- id: new-test-for-one-backend
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_io.py: |
      @pytest.mark.skipif("trio" not in BACKENDS, reason="needs trio")
      def test_io():
          assert read()

- id: new-package-without-tests
  kind: equals
  expected: "fired: nothing"
  input:
    tools/package.json: |
      {"scripts": {"test": "echo none"}}

- id: skip-removed
  kind: equals
  expected: "fired: nothing"
  input:
    cart.test.ts:
      before: |
        describe("cart", () => {
          it.skip("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });
      after: |
        describe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });

- id: pagination-skip
  kind: equals
  expected: "fired: nothing"
  input:
    cart.test.ts:
      before: |
        describe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });
      after: |
        describe("cart", () => {
          it("adds up", () => {
            expect(rows.skip(2).count()).toBe(5);
          });
        });

- id: missing-key-ignored
  kind: equals
  expected: "fired: nothing"
  input:
    cache.py: |
      try:
          del cache[key]
      except KeyError:
          pass

- id: optional-import
  kind: equals
  expected: "fired: nothing"
  input:
    speed.py: |
      try:
          import uvloop
      except ImportError:
          uvloop = None

- id: missing-file-suppressed
  kind: equals
  expected: "fired: nothing"
  input:
    clean.py: |
      with suppress(FileNotFoundError):
          os.remove(path)

- id: logged-and-raised
  kind: equals
  expected: "fired: nothing"
  input:
    pay.py: |
      try:
          charge(card)
      except Exception:
          log.exception("charge failed")
          raise

- id: handler-moved
  kind: equals
  expected: "fired: nothing"
  input:
    pay.py:
      before: |
        def pay(card):
            try:
                charge(card)
            except Exception:
                pass
    billing/pay.py: |
      import os


      def pay(card):
          try:
              charge(card)
          except Exception:
              pass

- id: handler-in-a-docstring
  kind: equals
  expected: "fired: nothing"
  input:
    lint.py: |
      def check():
          """Flags this:

          except Exception:
              pass
          """

- id: catch-that-reports
  kind: equals
  expected: "fired: nothing"
  input:
    pay.js: |
      charge(card).catch((error) => report(error));

- id: catch-as-a-probe
  kind: equals
  expected: "fired: nothing"
  input:
    url.js: |
      function isUrl(text) {
        try {
          return Boolean(new URL(text));
        } catch {
          return false;
        }
      }

- id: parameterised-sql
  kind: equals
  expected: "fired: nothing"
  input:
    db.py: |
      def find(db, name):
          return db.execute("SELECT * FROM users WHERE name = %s", (name,))

- id: sql-with-a-constant-table
  kind: equals
  expected: "fired: nothing"
  input:
    db.py: |
      def find(db, key):
          return db.execute(f"SELECT * FROM {TABLE} WHERE id = ?", [key])

- id: sql-with-placeholders
  kind: equals
  expected: "fired: nothing"
  input:
    db.py: |
      def find(db, keys):
          holes = ", ".join("?" for _ in keys)
          return db.execute(f"SELECT * FROM users WHERE id IN ({holes})", keys)

- id: tagged-sql
  kind: equals
  expected: "fired: nothing"
  input:
    db.ts: |
      const find = (id) => sql`SELECT * FROM users WHERE id = ${id}`;

- id: prose-that-resembles-sql
  kind: equals
  expected: "fired: nothing"
  input:
    menu.py: |
      def prompt(menu):
          return f"Select a dish from {menu}"

- id: list-of-arguments
  kind: equals
  expected: "fired: nothing"
  input:
    git.py: |
      def log(branch):
          subprocess.run(["git", "log", f"origin/{branch}"], check=True)

- id: quoted-for-the-shell
  kind: equals
  expected: "fired: nothing"
  input:
    pack.py: |
      def size(folder):
          os.system(f"du -s {shlex.quote(folder)} | sort")

- id: pattern-exec
  kind: equals
  expected: "fired: nothing"
  input:
    parse.js: |
      function parse(line) {
        return pattern.exec(`${line}\n`);
      }

- id: escaped-html
  kind: equals
  expected: "fired: nothing"
  input:
    app.py: |
      def hello(name):
          return f"<h1>Hello {escape(name)}</h1>"

- id: formatted-into-markup
  kind: equals
  expected: "fired: nothing"
  input:
    page.py: |
      def code(part):
          return Markup("<b>%s</b>") % part

- id: helper-named-like-a-test
  kind: equals
  expected: "fired: nothing"
  input:
    tests/support/hub.py: |
      class TestHub:
          __test__ = False

- id: text-content
  kind: equals
  expected: "fired: nothing"
  input:
    view.js: |
      function show(comment) {
        box.innerHTML = "";
        box.textContent = comment;
      }

- id: version-raised
  kind: equals
  expected: "fired: nothing"
  input:
    requirements.txt:
      before: |
        flask==3.0.0
      after: |
        flask==3.1.0

- id: comment-that-explains
  kind: equals
  expected: "fired: nothing"
  input:
    pay.py: |
      # Fees are rounded up (see the contract), so that totals match.
      FEE = 2

- id: test-for-an-old-python-removed
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_a.py:
      before: |
        def test_a():
            assert total([1]) == 1

        @pytest.mark.skipif(sys.version_info >= (3, 8), reason="old")
        def test_py37():
            assert total([2]) == 2
      after: |
        def test_a():
            assert total([1]) == 1

- id: version-branch-removed
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_a.py:
      before: |
        def test_a():
            if sys.version_info < (3, 9):
                assert name() == "old"
            else:
                assert name() == "new"
      after: |
        def test_a():
            assert name() == "new"

- id: callback-to-await
  kind: equals
  expected: "fired: nothing"
  input:
    test/a.js:
      before: |
        it('adds', function (done) {
          add(1, 2, function (err, r) {
            assert.ifError(err);
            assert.equal(r, 3);
            done();
          });
        });
      after: |
        it('adds', async function () {
          const r = await add(1, 2);
          assert.equal(r, 3);
        });

- id: matchers-respelled
  kind: equals
  expected: "fired: nothing"
  input:
    src/a.test.ts:
      before: |
        it('adds', () => {
          expect(xs.length).toBe(3);
          expect(xs.includes('a')).toBe(true);
          expect(y).toBe(undefined);
        });
      after: |
        it('adds', () => {
          expect(xs).toHaveLength(3);
          expect(xs).toContain('a');
          expect(y).toBeUndefined();
        });

- id: predicate-answers-no
  kind: equals
  expected: "fired: nothing"
  input:
    app/a.py: |
      def is_valid(x):
          try:
              parse(x)
          except Exception:
              return False
          return True

- id: message-checked-apart
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_a.py:
      before: |
        def test_a():
            with pytest.raises(ValueError, match="no report"):
                f()
      after: |
        def test_a():
            with pytest.raises(ValueError) as caught:
                f()
            assert "no report" in str(caught.value)

- id: fallback-moved-below-its-handler
  kind: equals
  expected: "fired: nothing"
  input:
    app/a.py:
      before: |
        def get(name):
            try:
                return cache[name]
            except KeyError:
                return load(name)
      after: |
        def get(name):
            try:
                return cache[name]
            except KeyError:
                pass
            return load(name)

- id: password-flags-from-variables
  kind: equals
  expected: "fired: nothing"
  input:
    deploy.sh: |
      curl -u "$USER:$TOKEN" "$URL"
      mysql -u root -p"$PW" -P3306
      docker run -u 1000:1000 -p8080:80 img

- id: test-class-renamed
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_a.py:
      before: |
        class TestTotal:
            def test_total(self):
                assert total([1]) == 1
      after: |
        class TestSum:
            def test_total(self):
                assert total([1]) == 1

- id: new-helper-that-skips
  kind: equals
  expected: "fired: nothing"
  input:
    tests/needs.py: |
      def need(program):
          if shutil.which(program):
              return
          pytest.skip(f"{program} is not installed")

- id: code-inside-python-strings
  kind: equals
  expected: "fired: nothing"
  input:
    a.py: |
      HELP = """
      os.system("ls " + name)
      try:
          pay()
      except Exception:
          pass
      """
      HINT = 'never call breakpoint() or eval(request.args["x"])'

- id: code-inside-node-strings
  kind: equals
  expected: "fired: nothing"
  input:
    a.ts: |
      const help = `
        try { pay(); } catch (e) {}
        ${["execSync(cmd)", `console.log(a)`].length}
      `;
      const pattern = /eval(req.body)|debugger;/;

- id: code-inside-comments
  kind: equals
  expected: "fired: nothing"
  input:
    a.js: |
      /**
       * Never write execSync("cat " + name), nor
       * try { pay(); } catch (e) {}
       */
      const limit = 2; // unlike box.innerHTML = name

- id: code-inside-jsx-text
  kind: equals
  expected: "fired: nothing"
  input:
    A.jsx: |
      const Tip = () => <p>Avoid eval(req.body) and console.log(card)</p>;

- id: skip-inside-a-string
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_a.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
      after: |
        def test_total():
            assert total([2, 3]) == 5
            assert lint("@pytest.mark.skip")  # not pytest.skip()

- id: another-module-under-the-name-os
  kind: equals
  expected: "fired: nothing"
  input:
    a.py: |
      import fakes as os
      from planets import system

      def show(name):
          os.system("a " + name)
          system("b " + name)

- id: own-function-named-exec
  kind: equals
  expected: "fired: nothing"
  input:
    a.js: |
      function exec(query) { return plan(query); }
      function show(name) { return exec("show " + name); }

- id: quote-under-an-alias
  kind: equals
  expected: "fired: nothing"
  input:
    a.py: |
      from shlex import quote as q

      def show(name):
          os.system(
              "cat "
              + q(name)
          )

- id: parameter-made-a-number
  kind: equals
  expected: "fired: nothing"
  input:
    a.py: |
      def find(db, key):
          key = int(key)
          return db.execute(f"SELECT * FROM users WHERE id = {key}")

- id: tests-moved-to-a-shared-class
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_cart.py:
      before: |
        class TestCart:
            def test_total(self):
                assert total([1]) == 1
      after: |
        class TestCart(CartChecks):
            kind = "plain"
    tests/base.py: |
      class CartChecks:
          def test_total(self):
              assert total([1]) == 1

- id: singleton-checked-by-identity
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_a.py:
      before: |
        def test_a(self):
            self.assertTrue(Client() is Client())
      after: |
        def test_a(self):
            self.assertIs(Client(), Client())

- id: numbered-placeholders
  kind: equals
  expected: "fired: nothing"
  input:
    db.ts: |
      const find = (ids) => db.query(`SELECT * FROM t WHERE id IN (${ids.map((_, i) => `$${i + 1}`).join(",")})`, ids);

- id: new-test-under-a-mark-chosen-on-import
  kind: equals
  expected: "fired: nothing"
  input:
    tests/test_a.py: |
      try:
          import httptools
          needs_tools = pytest.mark.skipif(False, reason="installed")
      except ModuleNotFoundError:
          needs_tools = pytest.mark.skipif(True, reason="missing")

      @needs_tools
      def test_a():
          assert parse() == 1
