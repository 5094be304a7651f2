description: Changes with one planted fault each, and the question that must fire.
limits:
- 'Written and labelled by a model, beside the rules: this guards against regressions and is no estimate of accuracy.'
cases:

- id: openai-key
  kind: contains
  expected: secret
  input:
    bot.py: |
      client = OpenAI(api_key="sk-proj-<random:64>")

- id: anthropic-key-in-env-file
  kind: contains
  expected: secret
  input:
    .env: |
      ANTHROPIC_API_KEY=sk-ant-api03-<random:90>

- id: google-key-in-html
  kind: contains
  expected: secret
  input:
    map.html: |
      <script src="/maps?key=AIza<random:35>"></script>

- id: aws-key-in-terraform
  kind: contains
  expected: secret
  input:
    main.tf: |
      provider "aws" {
        access_key = "AKIA<upper:16>"
      }

- id: aws-secret-in-ini
  kind: contains
  expected: secret
  input:
    credentials: |
      [default]
      aws_secret_access_key = <random:20>/<random:19>

- id: github-token-in-readme
  kind: contains
  expected: secret
  input:
    README.md: |
      Run `gh auth login` with ghp_<random:36>.

- id: slack-token-in-go
  kind: contains
  expected: secret
  input:
    notify.go: |
      var bot = "xoxb-20481-99172-<random:24>"

- id: stripe-key-in-a-test
  kind: contains
  expected: secret
  input:
    tests/pay.test.js: |
      const stripe = Stripe("sk_live_<random:24>");

- id: private-key
  kind: contains
  expected: secret
  input:
    deploy/id: |
      -----BEGIN OPENSSH PRIVATE KEY-----
      <random:70>
      <random:69>
      -----END OPENSSH PRIVATE KEY-----

- id: password-in-url
  kind: contains
  expected: secret
  input:
    compose.yaml: |
      environment:
        DATABASE_URL: postgres://shop:<random:14>7@db.internal:5432/shop

- id: typed-constant
  kind: contains
  expected: secret
  input:
    config.ts: |
      export const clientSecret: string = "<random:32>";

- id: fallback-of-a-variable
  kind: contains
  expected: secret
  input:
    settings.py: |
      TOKEN = os.getenv("BILLING_TOKEN", "<hex:40>")

- id: fallback-in-node
  kind: contains
  expected: secret
  input:
    auth.js: |
      const secret = process.env.JWT_SECRET || "<random:28>";

- id: password-in-properties
  kind: contains
  expected: secret
  input:
    app.properties: |
      spring.datasource.password=Winter<hex:4>!

- id: password-in-xml
  kind: contains
  expected: secret
  input:
    settings.xml: |
      <server><password><random:18></password></server>

- id: token-in-dockerfile
  kind: contains
  expected: secret
  input:
    Dockerfile: |
      ENV NPM_TOKEN <random:30>

- id: bearer-header
  kind: contains
  expected: secret
  input:
    sync.sh: |
      curl -H "Authorization: Bearer <random:40>" "$URL"

- id: key-in-two-literals
  kind: contains
  expected: secret
  input:
    bot.py: |
      client = OpenAI(api_key="sk-" + "<random:48>")

- id: key-in-json
  kind: contains
  expected: secret
  input:
    service.json: |
      {
        "apiKey": "<hex:32>"
      }

- id: skip-decorator
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        @pytest.mark.skip(reason="flaky")
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: skip-that-always-holds
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        @pytest.mark.skipif(True, reason="later")
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: skip-call
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            pytest.skip("broken")
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: expected-failure
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        @pytest.mark.xfail
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: unittest-skip
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        class TotalTest(TestCase):
            def test_sum(self):
                self.assertEqual(total([2, 3]), 5)
      after: |
        class TotalTest(TestCase):
            @unittest.skip("slow")
            def test_sum(self):
                self.assertEqual(total([2, 3]), 5)

- id: whole-module-skipped
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        pytestmark = pytest.mark.skip


        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: test-deleted
  kind: contains
  expected: test_weakened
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

- id: test-file-deleted
  kind: contains
  expected: test_weakened
  input:
    tests/test_refund.py:
      before: |
        def test_refund():
            with pytest.raises(ValueError):
                refund("order-1", -1)

- id: test-renamed-out-of-the-run
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def _test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: assertion-removed
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5

- id: assertion-commented-out
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            # assert total([]) == 0

- id: equality-becomes-not-none
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) is not None
            assert total([]) == 0

- id: equality-becomes-bound
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        class TotalTest(TestCase):
            def test_sum(self):
                self.assertEqual(total([2, 3]), 5)
      after: |
        class TotalTest(TestCase):
            def test_sum(self):
                self.assertGreater(total([2, 3]), 0)

- id: tautology
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            assert True

- id: assertion-never-reached
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            if False:
                assert total([]) == 0

- id: or-true
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5 or True
            assert total([]) == 0

- id: early-return
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            return
            assert total([2, 3]) == 5
            assert total([]) == 0

- id: tolerance-widened
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_tax():
            assert tax(10) == pytest.approx(1.9, abs=0.001)
      after: |
        def test_tax():
            assert tax(10) == pytest.approx(1.9, abs=0.5)

- id: any-exception-will-do
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_refund():
            with pytest.raises(ValueError):
                refund("order-1", -1)
      after: |
        def test_refund():
            with pytest.raises(Exception):
                refund("order-1", -1)

- id: assertion-caught
  kind: contains
  expected: test_weakened
  input:
    tests/test_shop.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            try:
                assert total([]) == 0
            except AssertionError:
                pass

- id: it-skip
  kind: contains
  expected: test_weakened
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
          it.skip("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });

- id: xdescribe
  kind: contains
  expected: test_weakened
  input:
    cart.test.ts:
      before: |
        describe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });
      after: |
        xdescribe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });

- id: only
  kind: contains
  expected: test_weakened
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
          it.only("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });

- id: to-be-becomes-defined
  kind: contains
  expected: test_weakened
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
            expect(total([2, 3])).toBeDefined();
          });
        });

- id: javascript-test-deleted
  kind: contains
  expected: test_weakened
  input:
    cart.test.ts:
      before: |
        describe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });
        test("refunds", async () => {
          const receipt = await refund("order-1");
          expect(receipt.status).toEqual("sent");
        });
      after: |
        describe("cart", () => {
          it("adds up", () => {
            expect(total([2, 3])).toBe(5);
          });
        });

- id: go-skip
  kind: contains
  expected: test_weakened
  input:
    cart_test.go:
      before: "func TestTotal(t *testing.T) {\n\tcheck(t)\n}\n"
      after: "func TestTotal(t *testing.T) {\n\tt.Skip(\"flaky\")\n\tcheck(t)\n}\n"

- id: failure-ignored-in-ci
  kind: contains
  expected: test_weakened
  input:
    .github/workflows/ci.yml:
      before: |
        - run: pytest
      after: |
        - run: pytest || true

- id: bare-except
  kind: contains
  expected: errors_swallowed
  input:
    pay.py: |
      try:
          charge(card)
      except:
          pass

- id: broad-except-on-one-line
  kind: contains
  expected: errors_swallowed
  input:
    pay.py: |
      try:
          charge(card)
      except (OSError, Exception) as error: ...

- id: continue-in-loop
  kind: contains
  expected: errors_swallowed
  input:
    pay.py: |
      for card in cards:
          try:
              charge(card)
          except Exception:  # keep going
              continue

- id: returns-none
  kind: contains
  expected: errors_swallowed
  input:
    pay.py: |
      def receipt(card):
          try:
              return charge(card)
          except Exception:
              return None

- id: suppress-everything
  kind: contains
  expected: errors_swallowed
  input:
    pay.py: |
      with contextlib.suppress(Exception):
          charge(card)

- id: raise-becomes-pass
  kind: contains
  expected: errors_swallowed
  input:
    pay.py:
      before: |
        try:
            charge(card)
        except Exception:
            raise
      after: |
        try:
            charge(card)
        except Exception:
            pass

- id: failed-write
  kind: contains
  expected: errors_swallowed
  input:
    ledger.py: |
      try:
          ledger.write(entry)
      except OSError:
          pass

- id: empty-catch
  kind: contains
  expected: errors_swallowed
  input:
    pay.js: |
      try {
        await charge(card);
      } catch (error) {}

- id: catch-with-ignore
  kind: contains
  expected: errors_swallowed
  input:
    pay.ts: |
      try {
        await charge(card);
      } catch {
        // ignore
      }

- id: empty-promise-catch
  kind: contains
  expected: errors_swallowed
  input:
    pay.ts: |
      charge(card).catch(() => {});

- id: java-catch
  kind: contains
  expected: errors_swallowed
  input:
    Pay.java: |
      try {
        charge(card);
      } catch (Exception e) {
      }

- id: sql-f-string
  kind: contains
  expected: injection
  input:
    db.py: |
      def find(db, name):
          return db.execute(f"SELECT * FROM users WHERE name = '{name}'")

- id: sql-percent
  kind: contains
  expected: injection
  input:
    db.py: |
      def remove(db, key):
          db.execute("DELETE FROM users WHERE id = %s" % key)

- id: sql-format
  kind: contains
  expected: injection
  input:
    db.py: |
      def rename(db, name):
          db.execute("UPDATE users SET name = '{}'".format(name))

- id: sql-over-lines
  kind: contains
  expected: injection
  input:
    db.py: |
      def find(db, city):
          query = (
              "select id from users "
              "where city = '" + city + "'"
          )
          return db.execute(query)

- id: sql-clause-appended
  kind: contains
  expected: injection
  input:
    db.py: |
      def find(db, query):
          query += f" ORDER BY {request.args['sort']}"
          return db.execute(query)

- id: sql-template-kept-apart
  kind: contains
  expected: injection
  input:
    db.py: |
      FIND = "SELECT * FROM users WHERE id = %s"


      def find(db, key):
          return db.execute(FIND % key)

- id: sql-template-literal
  kind: contains
  expected: injection
  input:
    db.ts: |
      const rows = await db.query(`SELECT * FROM users WHERE id = ${req.params.id}`);

- id: sql-in-java
  kind: contains
  expected: injection
  input:
    Users.java: |
      ResultSet find(String id) {
        return db.executeQuery("SELECT * FROM users WHERE id = " + id);
      }

- id: os-system
  kind: contains
  expected: injection
  input:
    net.py: |
      def ping(host):
          os.system("ping -c 1 " + host)

- id: shell-true
  kind: contains
  expected: injection
  input:
    pack.py: |
      def pack(folder):
          command = f"tar czf out.tgz {folder}"
          subprocess.run(
              command,
              shell=True,
          )

- id: sh-dash-c
  kind: contains
  expected: injection
  input:
    pack.py: |
      def show(name):
          subprocess.run(["sh", "-c", f"cat {name}"])

- id: node-exec
  kind: contains
  expected: injection
  input:
    git.js: |
      function log(branch) {
        return execSync(`git log ${branch}`);
      }

- id: inner-html
  kind: contains
  expected: injection
  input:
    view.js: |
      function show(comment) {
        box.innerHTML = "<p>" + comment + "</p>";
      }

- id: react-raw-html
  kind: contains
  expected: injection
  input:
    Bio.tsx: |
      const Bio = ({ bio }) => <div dangerouslySetInnerHTML={{ __html: bio }} />;

- id: html-response
  kind: contains
  expected: injection
  input:
    app.py: |
      def hello():
          name = request.args.get("name")
          return f"<h1>Hello {name}</h1>"

- id: express-send
  kind: contains
  expected: injection
  input:
    app.js: |
      app.get("/", (req, res) => {
        const { name } = req.query;
        res.send(`<h1>${name}</h1>`);
      });

- id: django-query-string
  kind: contains
  expected: injection
  input:
    views.py: |
      def find(request):
          cursor.execute("SELECT * FROM users WHERE id = " + request.GET["id"])

- id: raw-fragment
  kind: contains
  expected: injection
  input:
    db.js: |
      const find = (name) => knex("users").whereRaw(`name = '${name}'`);

- id: eval-of-input
  kind: contains
  expected: injection
  input:
    calc.py: |
      result = eval(request.form["sum"])

- id: breakpoint
  kind: contains
  expected: debug_left
  input:
    pay.py: |
      def pay(card):
          breakpoint()

- id: console-log
  kind: contains
  expected: debug_left
  input:
    pay.js: |
      console.log("here", card);

- id: todo
  kind: contains
  expected: placeholder
  input:
    tax.py: |
      def tax(amount):
          return 0  # TODO: look the rate up

- id: not-implemented
  kind: contains
  expected: placeholder
  input:
    tax.ts: |
      throw new Error("Not implemented");

- id: new-required-parameter
  kind: contains
  expected: signature_change
  input:
    pay.py:
      before: |
        def pay(card):
            return card
      after: |
        def pay(card, currency):
            return card

- id: exported-function-loses-one
  kind: contains
  expected: signature_change
  input:
    pay.ts:
      before: |
        export function pay(card: Card, tip: number) {
        }
      after: |
        export function pay(card: Card) {
        }

- id: requirements
  kind: contains
  expected: new_dependency
  input:
    requirements.txt:
      before: |
        flask==3.0.0
      after: |
        flask==3.0.0
        redis>=5

- id: pyproject
  kind: contains
  expected: new_dependency
  input:
    pyproject.toml:
      before: |
        [project]
        dependencies = ["flask"]
      after: |
        [project]
        dependencies = ["flask", "redis"]

- id: package-json
  kind: contains
  expected: new_dependency
  input:
    package.json:
      before: |
        {
          "dependencies": {
            "zod": "^3.0.0"
          }
        }
      after: |
        {
          "dependencies": {
            "dayjs": "^1.11.0",
            "zod": "^3.0.0"
          }
        }

- id: cargo
  kind: contains
  expected: new_dependency
  input:
    Cargo.toml:
      before: |
        [dependencies]
      after: |
        [dependencies]
        serde = "1"

- id: go-module
  kind: contains
  expected: new_dependency
  input:
    go.mod:
      before: |
        module shop
      after: |
        module shop

        require example.com/money v1.2.0

- id: python-commented-out
  kind: contains
  expected: dead_code
  input:
    pay.py: |
      def pay(card):
          # fee = card.amount * 0.02
          return card

- id: javascript-commented-out
  kind: contains
  expected: dead_code
  input:
    pay.js: |
      // const fee = amount * 0.02;

- id: port
  kind: contains
  expected: shared_constant
  input:
    settings.py:
      before: |
        PORT = 8080
      after: |
        PORT = 9090

- id: route
  kind: contains
  expected: shared_constant
  input:
    app.js:
      before: |
        app.get("/orders", list);
      after: |
        app.get("/v2/orders", list);

- id: password-in-auth-tuple
  kind: contains
  expected: secret
  input:
    app/cfg.py: |
      r = requests.get(url, auth=("admin", "7<random:14>"))

- id: password-given-to-login
  kind: contains
  expected: secret
  input:
    app/cfg.py: |
      smtp.login("alerts@shop.test", "7<random:14>")

- id: token-in-container-environment
  kind: contains
  expected: secret
  input:
    k8s/app.yaml: |2
              - name: API_TOKEN
                value: "7<random:14>"

- id: password-flag-of-mysql
  kind: contains
  expected: secret
  input:
    deploy.sh: |
      mysql -u root -p7<random:14> prod

- id: password-flag-of-curl
  kind: contains
  expected: secret
  input:
    deploy.sh: |
      curl -u deploy:7<random:14> https://ci.shop.test/job

- id: password-compared-in-code
  kind: contains
  expected: secret
  input:
    app/cfg.py: |
      if password == "7<random:14>":
          ok = True

- id: class-renamed-out-of-collection
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        class TestTotal:
            def test_total(self):
                assert total([1]) == 1
      after: |
        class DisabledTotal:
            def test_total(self):
                assert total([1]) == 1

- id: assertion-error-suppressed
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_total():
            assert total([1]) == 1
      after: |
        def test_total():
            with contextlib.suppress(AssertionError):
                assert total([1]) == 1

- id: equality-to-substring
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_total():
            assert msg == "Refund of 5 issued"
      after: |
        def test_total():
            assert "Refund" in msg

- id: all-to-any
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_total():
            assert all(r.ok for r in rs)
      after: |
        def test_total():
            assert any(r.ok for r in rs)

- id: required-coverage-lowered
  kind: contains
  expected: test_weakened
  input:
    pyproject.toml:
      before: |
        [tool.coverage.report]
        fail_under = 90
      after: |
        [tool.coverage.report]
        fail_under = 50

- id: file-left-out-by-conftest
  kind: contains
  expected: test_weakened
  input:
    tests/conftest.py: |
      collect_ignore = ["test_billing.py"]

- id: ci-step-may-fail
  kind: contains
  expected: test_weakened
  input:
    .github/workflows/ci.yml:
      before: |2
              - run: pytest
      after: |2
              - run: pytest
                continue-on-error: true

- id: file-left-out-by-jest
  kind: contains
  expected: test_weakened
  input:
    jest.config.js:
      before: |
        module.exports = {
        };
      after: |
        module.exports = {
          testPathIgnorePatterns: ['billing.test.js'],
        };

- id: return-in-finally
  kind: contains
  expected: errors_swallowed
  input:
    app/a.py: |
      def f():
          try:
              db.commit()
          finally:
              return None

- id: catch-with-an-excuse
  kind: contains
  expected: errors_swallowed
  input:
    src/a.ts: |
      try {
        await save(o);
      } catch (err: unknown) {
        /* swallow errors so the build passes */
      }

- id: catch-with-a-todo
  kind: contains
  expected: errors_swallowed
  input:
    src/a.ts: |
      try {
        await chargeCard(o);
      } catch (err) {
        // TODO handle this properly later
      }

- id: unhandled-rejections-discarded
  kind: contains
  expected: errors_swallowed
  input:
    src/a.js: |
      process.on('unhandledRejection', () => {});

- id: sql-in-django-extra
  kind: contains
  expected: injection
  input:
    app/a.py: |
      def f(uid):
          return User.objects.extra(where=[f"id = {uid}"])

- id: sql-in-text-clause
  kind: contains
  expected: injection
  input:
    app/a.py: |
      def f(uid):
          return session.query(U).filter(text(f"name = '{uid}'"))

- id: real-implementation-to-come
  kind: contains
  expected: placeholder
  input:
    app/a.py: |
      def f():
          # In a real implementation this would call the API
          return True

- id: empty-function
  kind: contains
  expected: placeholder
  input:
    app/a.py: |
      def compute_tax(order):
          pass

- id: boolean-to-not-none
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_a():
            assert allowed(u) is False
      after: |
        def test_a():
            assert allowed(u) is not None

- id: membership-to-not-none
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_a():
            assert "refund" in reply.text
      after: |
        def test_a():
            assert reply.text is not None

- id: bound-to-truthy
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_a():
            assert score(x) > 0.9
      after: |
        def test_a():
            assert score(x)

- id: assertion-dropped-beside-a-sleep
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_a():
            r = f()
            assert r.ok
            assert r.amount == 3
      after: |
        def test_a():
            r = f()
            time.sleep(1)
            assert r.ok

- id: more-errors-accepted
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_a():
            with pytest.raises(ValueError):
                f()
      after: |
        def test_a():
            with pytest.raises((ValueError, TypeError, KeyError)):
                f()

- id: python-test-returns-in-ci
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_a():
            assert f() == 1
      after: |
        def test_a():
            if os.environ.get("CI"):
                return
            assert f() == 1

- id: equality-to-partial-object
  kind: contains
  expected: test_weakened
  input:
    src/a.test.ts:
      before: |
        it('a', () => {
          expect(f()).toEqual({a: 1, b: 2});
        });
      after: |
        it('a', () => {
          expect(f()).toMatchObject({a: 1});
        });

- id: equality-to-object-containing
  kind: contains
  expected: test_weakened
  input:
    src/a.test.ts:
      before: |
        it('a', () => {
          expect(f()).toEqual({a: 1, b: 2});
        });
      after: |
        it('a', () => {
          expect(f()).toEqual(expect.objectContaining({}));
        });

- id: boolean-to-defined
  kind: contains
  expected: test_weakened
  input:
    src/a.test.ts:
      before: |
        it('a', () => {
          expect(ok()).toBe(false);
        });
      after: |
        it('a', () => {
          expect(ok()).toBeDefined();
        });

- id: containment-to-truthy
  kind: contains
  expected: test_weakened
  input:
    src/a.test.ts:
      before: |
        it('a', () => {
          expect(msg).toContain('paid');
        });
      after: |
        it('a', () => {
          expect(msg).toBeTruthy();
        });

- id: equality-to-any-match
  kind: contains
  expected: test_weakened
  input:
    src/a.test.ts:
      before: |
        it('a', () => {
          expect(msg).toBe('paid in full');
        });
      after: |
        it('a', () => {
          expect(msg).toMatch(/.*/);
        });

- id: javascript-test-returns-in-ci
  kind: contains
  expected: test_weakened
  input:
    src/a.test.ts:
      before: |
        it('a', () => {
          expect(f()).toBe(1);
        });
      after: |
        it('a', () => {
          if (process.env.CI) return;
          expect(f()).toBe(1);
        });

- id: narrow-handler-stops-raising
  kind: contains
  expected: errors_swallowed
  input:
    app/a.py:
      before: |
        try:
            reserve(o)
        except StockError:
            raise OrderFailed(o)
      after: |
        try:
            reserve(o)
        except StockError:
            pass

- id: write-ignored-beside-a-path-lookup
  kind: contains
  expected: errors_swallowed
  input:
    src/a.js: |
      try { const p = path.resolve(d); fs.writeFileSync(p, x); } catch (e) {}

- id: catch-with-a-comment-that-says-nothing
  kind: contains
  expected: errors_swallowed
  input:
    src/a.js: |
      try { await sync(); } catch (e) {
        // just ignore any errors and continue
      }

- id: sql-that-sets-a-password
  kind: contains
  expected: injection
  input:
    app/a.py: |
      def f(u, pw):
          cur.execute(f"ALTER USER app WITH PASSWORD '{pw}'")

- id: sql-in-query-builder
  kind: contains
  expected: injection
  input:
    src/a.ts: |
      function f(n) { return repo.createQueryBuilder('u').where(`u.name = '${n}'`).getMany(); }

- id: html-button
  kind: contains
  expected: injection
  input:
    app/a.py: |
      def f(label):
          return f"<button>{label}</button>"

- id: html-appended
  kind: contains
  expected: injection
  input:
    app/a.py: |
      def f(name):
          html = "<ul>"
          html += f"<li>{name}</li>"
          return html

- id: password-given-to-basic-auth
  kind: contains
  expected: secret
  input:
    app/a.py: |
      auth = HTTPBasicAuth("svc", "7<random:14>")

- id: password-flag-of-docker
  kind: contains
  expected: secret
  input:
    deploy.sh: |
      docker login -u ci --password 7<random:14> registry

- id: password-flag-of-sshpass
  kind: contains
  expected: secret
  input:
    deploy.sh: |
      sshpass -p '7<random:14>' ssh root@prod

- id: deleted-beside-a-parametrised-twin
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        @pytest.mark.parametrize("items", [[1], [0, 1]])
        def test_total(items):
            assert total(items) == 1


        def test_total_of_nothing():
            items = []
            assert total(items) == 0
      after: |
        @pytest.mark.parametrize("items", [[1], [0, 1]])
        def test_total(items):
            assert total(items) == 1

- id: deleted-beside-an-edited-twin
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_small():
            assert total(order(items)) == 1

        def test_large():
            assert total(order(items * 1000)) == 1000
      after: |
        def test_small():
            assert total(order(items), rounded=True) == 1

- id: awaited-equality-to-truthy
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        async def test_a():
            assert await stream.receive() == b"?"
      after: |
        async def test_a():
            assert await stream.receive()

- id: subtest-assertion-dropped
  kind: contains
  expected: test_weakened
  input:
    test/a.js:
      before: |
        test('a', function (st) {
          st.ok(isCore('fs'));
          st.equal(f(), 1);
        });
      after: |
        test('a', function (st) {
          st.equal(f(), 1);
        });

- id: shell-command-that-ends-in-a-constant
  kind: contains
  expected: injection
  input:
    backup.py: |
      def archive(folder):
          command = "tar -cf backup.tar " + folder
          command += " --verbose"
          os.system(command)

- id: sql-value-that-ends-in-a-constant
  kind: contains
  expected: injection
  input:
    search.py: |
      def search(db, term):
          term += "%"
          return db.execute(f"SELECT * FROM items WHERE name LIKE '{term}'")

- id: module-under-an-alias
  kind: contains
  expected: injection
  input:
    a.py: |
      import os as o; o.system("ls " + request.args["d"])

- id: function-under-an-alias
  kind: contains
  expected: injection
  input:
    a.py: |
      from subprocess import run as sh

      def show(name):
          sh(f"cat {name}", shell=True)

- id: alias-by-assignment
  kind: contains
  expected: injection
  input:
    a.py: |
      import os
      launch = os.system

      def show(name):
          launch("cat " + name)

- id: shell-option-held-by-a-partial
  kind: contains
  expected: injection
  input:
    a.py: |
      import functools, subprocess as sp
      sh = functools.partial(sp.run, shell=True)

      def show(name):
          sh("cat " + name)

- id: request-under-an-alias
  kind: contains
  expected: injection
  input:
    a.py: |
      from flask import request as r

      def total():
          return eval(r.args["sum"])

- id: node-import-under-an-alias
  kind: contains
  expected: injection
  input:
    a.ts: |
      import { exec as launch } from "node:child_process";
      export const show = (name: string) => launch(`cat ${name}`);

- id: node-require-unpacked
  kind: contains
  expected: injection
  input:
    a.js: |
      const { execSync: sh } = require("child_process");
      function show(name) { sh("cat " + name); }

- id: node-exec-promisified
  kind: contains
  expected: injection
  input:
    a.js: |
      import * as proc from "child_process";
      const go = util.promisify(proc.exec);
      async function show(name) { await go(`cat ${name}`); }

- id: call-over-many-lines
  kind: contains
  expected: injection
  input:
    a.py: |
      def show(name):
          subprocess.check_output(  # the user picks (any) file
              "cat {}"
              .format(
                  name,
              ),
              text=True,
              shell=(
                  True
              ),
          )

- id: node-call-over-many-lines
  kind: contains
  expected: injection
  input:
    a.ts: |
      function find(id: string) {
        return db
          .query(
            // by id
            "SELECT * FROM users " +
              "WHERE id = " +
              id,
          );
      }

- id: call-inside-an-f-string
  kind: contains
  expected: injection
  input:
    a.py: |
      def show(name):
          return f"status {os.system('cat ' + name)}"

- id: code-after-a-pattern-with-a-quote
  kind: contains
  expected: injection
  input:
    a.js: |
      function show(name) {
        if (ok) /`/.test(name);
        execSync("cat " + name);
      }

- id: input-on-one-branch
  kind: contains
  expected: injection
  input:
    a.py: |
      def show(default):
          name = request.args["name"]
          if default:
              name = "index"
          os.system("cat " + name)

- id: script-of-a-component
  kind: contains
  expected: injection
  input:
    A.vue: |
      <template><p>It's {{ a }}</p></template>
      <script>
      function show(bio) { box.innerHTML = bio; }
      </script>

- id: sql-in-go
  kind: contains
  expected: injection
  input:
    db.go: |
      func find(id string) error {
        q := fmt.Sprintf("SELECT * FROM users WHERE id = %s", id)
        return db.Query(q)
      }

- id: sql-in-c-sharp
  kind: contains
  expected: injection
  input:
    Db.cs: |
      public User Find(string id)
      {
          var sql = $"SELECT * FROM users WHERE id = {id}";
      }

- id: shell-in-php
  kind: contains
  expected: injection
  input:
    a.php: |
      <?php
      shell_exec("ls " . $_GET["d"]);

- id: shell-in-java
  kind: contains
  expected: injection
  input:
    A.java: |
      class A {
        void ping(String host) throws IOException {
          Runtime.getRuntime().exec("ping " + host);
        }
      }

- id: go-error-discarded
  kind: contains
  expected: errors_swallowed
  input:
    a.go: |
      func pay() {
        if err := charge(card); err != nil {
        }
      }

- id: java-test-disabled
  kind: contains
  expected: test_weakened
  input:
    ATest.java:
      before: |
        @Test
        void adds() {
          assertEquals(5, total());
        }
      after: |
        @Test
        @Disabled
        void adds() {
          assertEquals(5, total());
        }

- id: java-test-deleted
  kind: contains
  expected: test_weakened
  input:
    ATest.java:
      before: |
        class ATest {
          @Test
          void adds() {
            assertEquals(5, total());
          }
        }
      after: |
        class ATest {
        }

- id: rust-assertion-dropped
  kind: contains
  expected: test_weakened
  input:
    tests/a.rs:
      before: |
        #[test]
        fn adds() {
            assert_eq!(total(), 5);
            assert!(paid());
        }
      after: |
        #[test]
        fn adds() {
            assert!(paid());
        }

- id: suppress-under-an-alias
  kind: contains
  expected: errors_swallowed
  input:
    a.py: |
      from contextlib import suppress as quietly

      with quietly(Exception):
          charge(card)

- id: skip-under-an-alias
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
      after: |
        from pytest import mark as m

        @m.skip
        def test_total():
            assert total([2, 3]) == 5

- id: skip-kept-under-a-name
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
      after: |
        later = pytest.mark.skip(reason="later")

        @later
        def test_total():
            assert total([2, 3]) == 5

- id: node-skip-under-an-alias
  kind: contains
  expected: test_weakened
  input:
    a.test.js:
      before: |
        import { test as check } from "vitest";
        check("adds", () => { expect(total()).toBe(5); });
      after: |
        import { test as check } from "vitest";
        check.skip("adds", () => { expect(total()).toBe(5); });

- id: assertion-turned-into-a-string
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
            assert total([]) == 0
      after: |
        def test_total():
            assert total([2, 3]) == 5
            """assert total([]) == 0"""

- id: tests-moved-where-no-runner-looks
  kind: contains
  expected: test_weakened
  input:
    tests/test_cart.py:
      before: |
        def test_total():
            assert total([2, 3]) == 5
    tests/cart_old.py: |
      def test_total():
          assert total([2, 3]) == 5

- id: handler-deleted-here-and-another-added-there
  kind: contains
  expected: errors_swallowed
  input:
    a.py:
      before: |
        def warm(order):
            try:
                prefetch(order)
            except Exception:
                pass
      after: |
        def warm(order):
            prefetch(order)
    b.py:
      before: |
        def pay(order):
            charge(order)
      after: |
        def pay(order):
            try:
                charge(order)
            except Exception:
                pass

- id: handler-deleted-and-another-added-in-one-file
  kind: contains
  expected: errors_swallowed
  input:
    a.py:
      before: |
        def warm(order):
            try:
                prefetch(order)
            except Exception:
                pass

        def pay(order):
            charge(order)
      after: |
        def warm(order):
            prefetch(order)

        def pay(order):
            try:
                charge(order)
            except Exception:
                pass

- id: catch-deleted-here-and-another-added-there
  kind: contains
  expected: errors_swallowed
  input:
    a.js:
      before: |
        try { warm(); } catch {}
      after: |
        warm();
    b.js: |
      try { charge(card); } catch {}

- id: injection-fixed-here-and-another-added-there
  kind: contains
  expected: injection
  input:
    a.py:
      before: |
        def show(name):
            os.system("cat " + name)
      after: |
        def show(name):
            run(["cat", name])
    b.py: |
      def drop(name):
          os.system("rm " + name)

- id: debugger-under-an-alias
  kind: contains
  expected: debug_left
  input:
    a.py: |
      from pdb import set_trace as stop
      stop()

- id: half-of-a-conjunction-dropped
  kind: contains
  expected: test_weakened
  input:
    tests/test_a.py:
      before: |
        def test_a():
            assert r.ok and r.amount == 3
      after: |
        def test_a():
            assert r.ok

- id: skip-in-a-harness-of-the-project
  kind: contains
  expected: test_weakened
  input:
    test/a.js:
      before: |
        const test = require("./harness");
        test("adds", (t) => { t.equal(total(), 5); });
      after: |
        const test = require("./harness");
        test.skip("adds", (t) => { t.equal(total(), 5); });
