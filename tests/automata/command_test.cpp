#include "tools/sandbox.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

class AutomatonCommand : public Sandbox {
protected:
    void SetUp() override {
        Sandbox::SetUp();
        write("a.csv", "state,input,next,output\np,[x,p,0\np,\"[x,y]\",q,0\nq,[x,q,0\nq,\"[x,y]\",p,1\n");
        write("n.dot", R"(digraph { q0 -> q0 [label="a,b"]; q0 -> q1 [label=a]; q1 [shape=doublecircle] })");
        write("k.kiss2", ".i 2\n.o 1\n0- a b 0\n1- a c 0\n-- b a 1\n-- c a 1\n-- d a 0\n");
    }

    [[nodiscard]] std::string last_line(const std::string& arguments, int status = 0) const {
        const Outcome outcome = formic("automaton " + arguments);
        EXPECT_EQ(outcome.status, status) << arguments << '\n' << outcome.err;
        return outcome.out.empty() ? outcome.err : lines_of(outcome.out).back();
    }
};

TEST_F(AutomatonCommand, EachVerbEndsWithItsJson) {
    EXPECT_EQ(formic("automaton minimize k.kiss2 --json -o m.dot").out,
              "{\"dropped\": [\"d\"]}\n{\"merged\": [\"b\", \"c\"]}\n{\"states\": 4, \"reachable\": 3, "
              "\"minimal\": 2}\n");
    EXPECT_EQ(last_line("equivalent k.kiss2 m.dot --json"), R"({"equivalent": true})");
    EXPECT_EQ(last_line("isomorphic k.kiss2 m.dot --json", 1), R"({"isomorphic": false})");
    EXPECT_EQ(last_line("isomorphic a.csv a.csv --json"),
              R"({"isomorphic": true, "mapping": {"p": "p", "q": "q"}})");
    EXPECT_EQ(last_line("transfer k.kiss2 --move a -1 a --move d -- b -o t.csv --json"),
              R"({"transfers": 2})");
    EXPECT_EQ(last_line("equivalent k.kiss2 t.csv --json", 1),
              R"({"equivalent": false, "witness": ["01", "01"]})");
    EXPECT_EQ(last_line("degradation k.kiss2 t.csv --length 2 --json"),
              R"({"length": 2, "share": 0.5, "agreeing": "8", "words": "16"})");
    EXPECT_THAT(last_line("morph t.csv k.kiss2 -o back.kiss2 --json"),
                HasSubstr(R"({"possible": true, "transfers": 3, "proven": true, "at_least": 3, )"));
    EXPECT_EQ(last_line("isomorphic back.kiss2 k.kiss2"), "isomorphic");
    EXPECT_EQ(last_line("morph k.kiss2 m.dot --json", 1),
              R"({"possible": false, "reason": "the first has 4 states and the second 2"})");
    EXPECT_EQ(last_line("partitions k.kiss2 m.dot --json"),
              R"({"final": 2, "classes": 3, "balanced": false})");
    EXPECT_EQ(last_line("determinize n.dot --json"), R"({"states": 2, "deterministic": 2})");
    EXPECT_EQ(last_line("run n.dot b a --json"), R"({"accepted": true, "states": ["q0", "q1"]})");
    EXPECT_EQ(last_line("run a.csv '[x,y]' '[x,y]' --json"), R"({"outputs": ["0", "1"], "states": ["p"]})");
    EXPECT_EQ(last_line("run k.kiss2 -- 1- --"), "-- -> a / 1");
}

TEST_F(AutomatonCommand, PrintedTransfersAndMachinesCanBeUsedAgain) {
    const std::string line = last_line("degradation a.csv --top 1");
    EXPECT_THAT(last_line("degradation a.csv --length 2 " + line.substr(0, line.find(':'))),
                HasSubstr("0.75 (3 of 4)"));
    EXPECT_EQ(last_line("determinize n.dot | '" FORMIC_COMMAND "' automaton equivalent /dev/stdin n.dot"),
              "equivalent");
}

TEST_F(AutomatonCommand, RefusalsSayWhatToDoAndLoseNothing) {
    write("old.kiss2", "precious");
    EXPECT_THAT(last_line("minimize a.csv -o old.kiss2", 2),
                HasSubstr("old.kiss2: error: KISS2 needs inputs that are bits"));
    EXPECT_EQ(shell("cat old.kiss2").out, "precious");
    EXPECT_THAT(last_line("minimize a.csv -o ./a.csv", 2), HasSubstr("this is an input"));
    EXPECT_THAT(last_line("minimize a.csv -o a.png", 2), HasSubstr("give the output the ending"));
    EXPECT_THAT(last_line("minimize gone.dot", 2), HasSubstr("cannot read the file"));
    EXPECT_THAT(last_line("determinize n.dot --max-states 1", 2),
                HasSubstr("budget of 1 states; raise it with --max-states"));
    EXPECT_THAT(last_line("determinize n.dot --max-steps 1", 2), HasSubstr("raise it with --max-steps"));
    EXPECT_THAT(last_line("transfer a.csv --move p '[x' r", 2), HasSubstr("no state 'r'"));
    EXPECT_THAT(last_line("equivalent a.csv n.dot", 2), HasSubstr("cannot be compared"));
    EXPECT_THAT(last_line("degradation a.csv --length 3", 2), HasSubstr("something to compare with"));
}

TEST_F(AutomatonCommand, SlipsGetAHint) {
    EXPECT_THAT(formic("automaton minimise a.csv").err, HasSubstr("did you mean 'minimize'?"));
    EXPECT_EQ(formic("automaton minimize a.csv --jsno").err,
              "error: unexpected argument '--jsno'; did you mean '--json'?\n"
              "Try 'formic automaton minimize --help'.\n");
    EXPECT_THAT(last_line("run n.dot abba", 2), HasSubstr("give each input by itself"));
    write("z.csv", "state,input,next,Z\na,go,b,1\nb,go,a,0\n");
    EXPECT_THAT(formic("automaton minimize z.csv").err,
                HasSubstr("z.csv:1:18: note: the column 'Z' is ignored"));
    write("plain.dot", "digraph { a -> b [label=i] }");
    EXPECT_THAT(formic("automaton minimize plain.dot").err,
                HasSubstr("plain.dot:1:11: note: nothing accepts"));
}

TEST_F(AutomatonCommand, ConvertsAnNfa) {
    EXPECT_EQ(last_line("transfer n.dot -o n.csv"), "0 transfers made");
    EXPECT_EQ(last_line("equivalent n.dot n.csv"), "equivalent");
    write("sets.csv", "state,input,next,accepting\np,a,\"{p,q}\",\np,b,{p},\np,ε,∅,\nq,a,∅,yes\n");
    EXPECT_EQ(last_line("determinize sets.csv -o d.dot"), "2 states, 2 when deterministic");
    EXPECT_EQ(last_line("equivalent n.dot d.dot"), "equivalent");
}

TEST_F(AutomatonCommand, TakesBehavioursAndTellsTheirTablesFromAutomata) {
    const std::string start = "behavior: lamp\nvars: {lit: 0}\nevents: {press: }\nstates:\n";
    write("old.yaml", start +
                          "  a: {enter: lit = 0, on: {press: b}}\n  b: {enter: lit = 1, on: {press: c}}\n"
                          "  c: {enter: lit = 0, on: {press: b}}\n");
    write("stuck.yaml", start + "  a: {enter: lit = 0, on: {press: b}}\n  b: {enter: lit = 1}\n");
    EXPECT_EQ(last_line("minimize old.yaml -o new.yaml --json"),
              R"({"states": 3, "reachable": 3, "minimal": 2})");
    EXPECT_EQ(last_line("equivalent old.yaml new.yaml --json"), R"({"equivalent": true})");
    EXPECT_THAT(last_line("equivalent old.yaml stuck.yaml --scenario s.yaml --json", 1),
                HasSubstr(R"({"equivalent": false, "witness": ["press", "press")"));
    EXPECT_EQ(formic("test s.yaml").status, 1);
    EXPECT_THAT(formic("automaton equivalent old.yaml stuck.yaml").out, HasSubstr("scenario:"));
    EXPECT_EQ(last_line("transfer old.yaml -o flat.csv"), "0 transfers made");
    EXPECT_EQ(last_line("equivalent flat.csv new.yaml"), "equivalent");
    write("table.csv", "state,event,next\na,go,b\nb,go,a\n");
    EXPECT_EQ(last_line("minimize table.csv --json"), R"({"states": 2, "reachable": 2, "minimal": 1})");

    write("user.yaml", start + "  a: {use: new.yaml}\n");
    EXPECT_THAT(last_line("minimize user.yaml -o new.yaml", 2), HasSubstr("an input uses this file"));
    EXPECT_THAT(formic("automaton minimize old.yaml --max-states 1").err,
                HasSubstr("raise it with --max-states"));
    EXPECT_THAT(last_line("minimize a.csv -o a.yaml", 2), HasSubstr("give the output the ending"));
}

}  // namespace
}  // namespace formic::testing
