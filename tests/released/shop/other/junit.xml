<testsuite name="unit"><testcase classname="a" name="good"/><testcase classname="a" name="bad"><failure message="no"/></testcase></testsuite>
