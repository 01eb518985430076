// How the bytes of a file become a document.
#include <string>

#include "formats/refusals.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;
using namespace std::string_literals;

/// The code starts on line 2.
std::string with_vars(const std::string& rest) {
    return "vars: {a: 1, b: 2, seen: false, mood: symbol}\n" + rest;
}

/// The keys start on line 3, column 5.
std::string transition(const std::string& keys) {
    return with_vars("transitions:\n  - " + keys + "\n    do: a = 0\n");
}

std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
}

TEST(Yaml, EveryWayOfSavingGivesTheSameBehaviour) {
    for (const char* text : {
             "vars: {a: 1}\nenter: |\n  a += 1\n  a *= 3\n",
             "\xEF\xBB\xBFvars: {a: 1}\r\nenter: |\r\n  a += 1\r\n  a *= 3\r\n",
             "vars: {a: 1}\renter: |\r  a += 1\r  a *= 3",
             "%YAML 1.2\n---\nvars: {a: 1}\nenter: [a += 1, a *= 3]\n...\n",
             "---\nvars: {a: 1}\nenter: a += 1; a *= 3\n---\n",
             "vars: {a: 1}\nenter: a = (a + 1) *\n  3\n",
             "vars: {a: 1}\nenter: >\n  a = (a + 1)\n  * 3  # the last line\n",
             "vars:\n  a:\t1\t\nenter:\n  - a += 1  # don't (ever\n  -\n  - a *= 3\n",
             R"({"vars":{"a":1},"enter":["a += 1","a = a \/ 0.5 + 2"]})",
             R"({"vars":{"\u0061":1e0},"enter":"a += 1\na *= 3","states":null})",
             "{\n\t\"vars\" : {\n\t\t\"a\":\t1\n\t},\n\t\"enter\": \"a = 6\"\n}\n",
             "\t{\"vars\": {\"a\": 6}}\n\t\n",
         }) {
        SCOPED_TRACE(text);
        ASSERT_EQ(load_error(text), "");
        EXPECT_EQ(Solo(text).get("a"), 6);
    }
}

TEST(Yaml, JsonEscapesBecomeCharacters) {
    const Solo solo(R"({"vars": {"a": "\ud83d\uDC1C \u8681", "b": "\\ud83d\\udc1c"}})");
    EXPECT_EQ(solo.get<Symbol>("a"), Symbol("🐜 蚁"));
    EXPECT_EQ(solo.get<Symbol>("b"), Symbol(R"(\ud83d\udc1c)"));
}

TEST(Yaml, ASpaceThatIsNoneToYamlIsNamed) {
    expect_refused({
        {"{\n  // Exported.\n  \"behavior\": \"guard\"\n}", "2:3", "JSON has no comments"},
        {"{\n  \"behavior\": \"a//b\", // Exported.\n  \"vars\": {}\n}", "2:23", "JSON has no comments"},
        {"states: {巡逻，搜索}", "1:12", "a wide comma or colon"},
        {"vars: {a：1}", "1:9", "a wide comma or colon"},
        {"behavior:\u00A0guard\nvars: {a: 1}\n", "1:10", "no-break"},
        {"vars: {a: 1}\nenter:\u00A0a = 2\n", "2:7", "no-break"},
        {"states:\n  idle:\u00A0\n    enter: log 1\n", "2:8", "no-break"},
        {"states:\n\u00A0\u00A0idle:\n", "2:1", "no-break"},
        {"enter:\n  -\u00A0log 1\n", "2:4", "no-break"},
        {"vars: {a:\u30001}\n", "1:10", "wide space"},
    });
    EXPECT_EQ(load_error("# Note:\u00A0none\nenter: \u00A0log 'a:\u00A0b'\n"), "");
}

TEST(Yaml, AQuotedNameMayHaveAWideComma) {
    EXPECT_TRUE(load_text({"a.yaml", "states: {'巡逻，搜索': , \"甲：乙\": }"}));
}

TEST(Yaml, OnAndNoAreWords) {
    Solo solo("initial: no\nstates:\n  on:\n  no:\n    transitions: [{when: true, to: on}]\n");
    EXPECT_EQ(solo.states(), "no");
    solo.tick();
    EXPECT_EQ(solo.states(), "on");
}

TEST(Yaml, AliasesRepeatAndMergeKeysYieldToOwnKeys) {
    Solo solo(R"(
vars: {a: &one 1, b: *one}
states:
  first: &base
    enter: a += 10
    update: b += 100
    transitions: [{when: in(first), to: second}]
  second:
    <<: [*base, {update: b = 0}]
    enter: a += 1000
)");
    solo.tick();
    EXPECT_EQ(solo.get("a"), 1011);
    EXPECT_EQ(solo.get("b"), 101);
}

TEST(Yaml, CaretsPointInsideCode) {
    expect_refused({
        {with_vars("enter: a = a + zork"), "2:16", "zork"},
        {with_vars("enter: \"a = a + zork\""), "2:17", "zork"},
        {with_vars("enter: 'mood = ''x''; a = zork'"), "2:27", "zork"},
        {with_vars("enter: &a a = zork"), "2:15", "zork"},
        {with_vars("enter: |  # a = zork\n  a = 1\n  a = zork\n"), "4:7", "zork"},
        {with_vars("enter: a = 1 +\n   zork\n"), "3:4", "zork"},
        {"# 守卫 🐜\r\nvars: {скорость: 0}\r\nenter: скорость = zork\r\n", "3:19", "zork"},
        {"\xEF\xBB\xBFinitial: zork", "1:10", "zork"},
        {R"({"vars":{"a":"\ud83d\udc1c"},"initial":"zork"})", "1:40", "zork"},
    });
}

TEST(Yaml, TrapsAreNamed) {
    expect_refused({
        {transition("when: !seen"), "3:11", "as a tag"},
        {transition("when: ! seen"), "3:11", "as a tag"},
        {transition("when: !seen and a > 1"), "3:11", "as a tag"},
        {transition("when: !seen && a > 1"), "3:11", "as a tag"},
        {transition("when: !(seen or a > 1)"), "3:11", "as a tag"},
        {transition("when: !виден"), "3:11", "as a tag"},
        {transition("when: &seen"), "3:11", "as an anchor"},
        {transition("when: && seen"), "3:11", "as an anchor"},
        {transition("when: *seen"), "3:11", "as an alias"},
        {transition("when: 'calm' == mood"), "3:18", "closing quote"},
        {transition("when: mood == 'a #1'"), "3:22", "' #'"},
        {transition("when: mood == 'a: b'"), "3:21", "': '"},
        {transition("when: >\n      seen  # first\n      and a > 1"), "4:7", "joins these lines"},
        {with_vars("enter: [a = min(a, b)]"), "2:18", "comma"},
        {with_vars("enter: [a = min(a, max(b, 1), 2), b = 1]"), "2:18", "comma"},
        {with_vars("enter: [mood = 'a, b']"), "2:18", "comma"},
        {with_vars("transitions: [{when: min(a, b) > 1, do: a = 0}]"), "2:27", "comma"},
        {with_vars("enter:\n  - mood = 'a: b'"), "3:14", "': '"},
        {with_vars("enter:\n  - a = seen ? 1 : 2"), "3:17", "': '"},
        {with_vars("enter: [if seen { a = 1 }]"), "2:17", "braces"},
        {with_vars("enter:\n  a = 1\n  b = 2\n"), "3:3", "joins these lines"},
        {with_vars("enter: >\n  a = 1\n  b = 2\n"), "3:3", "joins these lines"},
        {with_vars("enter: >\n  a = 1  # first\n  b = 2\n"), "3:3", "joins these lines"},
        {with_vars("enter: \"a = 1\n  b = 2\"\n"), "2:8", "joins these lines"},
    });
}

TEST(Yaml, BadFilesAreLocated) {
    expect_refused({
        {"", "1:1", "empty"},
        {"# only this\n", "1:1", "empty"},
        {"states:\n\tidle:\n", "2:1", "tab"},
        {"vars:\n  a: 1\n\tb: 2\n", "3:1", "tab"},
        {"vars:\n  a: 1\n   b: 2\n", "3:5", "indentation"},
        {"vars:\n    a: 1\n  b: 2\n", "3:3", "indentation"},
        {"vars:\n  a: 1\n  b:2\nstates:\n", "3:3", "space after the colon"},
        {"enter: \"a = 1\nstates:\n", "1:8", "never closed"},
        {"vars: {a: 1\nstates:\n", "2:7", "starts on line 1"},
        {"vars:\n  a: 1\n  a: 2\n", "3:3", "duplicate key 'a'; the first is on line 2"},
        {"vars: {a: 1}\nvars: {b: 1}\nenter: a = b\n", "2:1", "duplicate key 'vars'"},
        {"states:\n---\nstates:\n", "2:1", "second document"},
        {"states:\n  [a, b]:\n", "2:3", "name as the key"},
        {"states:\n  <<: idle\n", "2:3", "'<<' merges"},
        {"states: &all {a: {states: *all}}", "1:27", "alias"},
        {"vars:\n  caf\xE9: 1\n", "2:6", "not UTF-8"},
        {"vars:\n  é\x01: 1\n", "2:4", "control characters"},
        {"\xFF\xFEv\0a\0r\0s\0:\0"s, "0:0", "UTF-16"},
        {"\x89PNG\0\0"s, "0:0", "binary"},
    });
}

TEST(Yaml, LimitsAreRefused) {
    EXPECT_THAT(load_error(repeated("[", 1'000'000)), HasSubstr("nest more than 256"));
    EXPECT_THAT(load_error(repeated("- ", 100'000)), HasSubstr("nest more than 256"));
    EXPECT_THAT(load_error(std::string((32U << 20U) + 1, ' ')), HasSubstr("larger than 32 MiB"));

    const auto chain = [](const std::string& first, int links, int copies) {
        std::string text = "a0: &a0 " + first + "\n";
        for (int i = 1; i <= links; ++i) {
            const std::string name = "a" + std::to_string(i);
            text.append(name).append(": &").append(name).append(" [");
            text.append(repeated("*a" + std::to_string(i - 1) + ",", copies)).append("]\n");
        }
        return text;
    };
    EXPECT_THAT(load_error(chain("x", 30, 10)), HasSubstr("more than 1000000 values"));
    EXPECT_THAT(load_error(chain(std::string(100'000, 'x'), 2, 100)), HasSubstr("more than 1000000 values"));
    EXPECT_THAT(load_error(chain("x", 300, 1)), HasSubstr("nest more than 256"));
}

}  // namespace
}  // namespace formic::testing
