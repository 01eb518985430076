#include <gmock/gmock.h>

#include "automata/brute_force.hpp"
#include "automata/reading.hpp"

namespace formic::testing {
namespace {

// The kind; the states, with `>` if initial and `!` if accepting; the arcs.
std::string summary(const std::string& text, Format format) {
    const Result<Automaton> read = read_automaton(text, format);
    if (!read) return read.error().message();
    std::string all = std::vector{"Mealy", "Moore", "DFA", "NFA"}[static_cast<std::size_t>(read->kind)];
    if (read->input_bits > 0) all += std::to_string(read->input_bits);
    const auto output = [&](Index index) { return index == none ? "" : "=" + read->outputs[index]; };
    for (const State& state : read->states)
        all +=
            (state.initial ? " >" : " ") + state.name + (state.accepting ? "!" : "") + output(state.output);
    for (const Arc& arc : read->arcs) {
        all += "; " + read->states[arc.from].name + " " +
               (arc.input == none ? "()" : read->inputs[arc.input]) + output(arc.output) + " " +
               (arc.to == none ? "?" : read->states[arc.to].name);
    }
    return all;
}

using Cases = std::vector<std::pair<std::string, std::string>>;

void expect_readings(Format format, const Cases& cases) {
    for (const auto& [text, expected] : cases)
        EXPECT_THAT(summary(text, format), ::testing::StartsWith(expected)) << text;
}

TEST(AutomatonFiles, ReadsTheHabitsOfDot) {
    expect_readings(
        Format::Dot,
        {
            {"digraph{7 3 7->3[label=\" a / x/y \"] 3->7[label=\"f(1,2)/\"]}",
             "Mealy >7 3; 7 a=x/y 3; 3 f(1,2)= 7"},
            {"\xEF\xBB\xBF"
             "DIGRAPH {\r\na; b [color=red]\r\na -> b [label=\"да/是\"]\r\n}",
             "Mealy a >b; a да=是 b"},
            {"digraph{a->b[label=<i | j<br />x / y &amp; z>] __start0->b[label=<i<br />x>]}",
             "Mealy a >b; a i=x / y & z b; a j=x / y & z b"},
            {R"(digraph{a->a[label="0/1, 1/0\n2,3/x, y"]})",
             "Mealy >a; a 0=1 a; a 1=0 a; a 2=x, y a; a 3=x, y a"},
            {R"(digraph{a->a[label="0-/1"] a->a[label="1-/0"]})", "Mealy2 >a; a 0-=1 a; a 1-=0 a"},
            {R"(digraph{a[label="a|x",shape=record] b[label="{ b | y }"] c[label="2 / z"] a->b[label=i]})",
             "Moore >a=x b=y c=z; a i b"},
            {R"(digraph{node[shape=doublecircle]; b; node[shape=circle]; i[shape=point]; i->a; a->b[label="0, 1,/"]})",
             "DFA b! >a; a 0 b; a 1 b; a / b"},
            {R"(digraph{"" -> a; a->{a b}[label=x]; b->a[label="&epsilon;"]; a->b[style=invis]; "\n"})",
             "NFA >a b; a x a; a x b; b () a"},
            {"digraph{start->a; start->b; b[peripheries=2]}", "NFA >a >b!"},
            {"digraph{init->a[label=start]}", "DFA >init a; init start a"},
            {R"(digraph{a b n[shape=none] n->b[label=Start] ""->a[label=go]})", "NFA >a >b"},
            {R"(digraph{"A/0"->"B/1"[label=i]})", "Moore >A/0=0 B/1=1; A/0 i B/1"},
            {"digraph{a->b[label=x,dir=back] a->b[xlabel=y,dir=both] a->b[label=z,dir=both,arrowtail=dot]}",
             "DFA >a b; b x a; a y b; b y a; a z b"},
            {R"(digraph{a->a[label="' ','a',',', '/'"]})", "DFA >a; a ' ' a; a 'a' a; a ',' a; a '/' a"},
            {R"(digraph{a->a[label="Λ, 𝜀"]})", "NFA >a; a () a; a () a"},
        });
}

TEST(AutomatonFiles, BadDotGetsALineAndACause) {
    expect_readings(
        Format::Dot,
        {
            {"", "f:1:1: error: the file has no graph"},
            {"digraph {\n}", "f:1:1: error: the file has no states"},
            {"digraph {\na -> b [label=x]\nb -> ]\n}\n", "f:3:6: error: this is not DOT: unexpected ']'"},
            {"digraph {\na -> b [label=\"x]\n}\n", "f:2:15: error: this quote is never closed"},
            {"digraph {\na -> b [label=<x]\n}\n", "f:3:1: error: a label that starts with '<'"},
            {"digraph {\n/* a -> b\n}\n", "f:2:1: error: this comment is never closed"},
            {"digraph {\na -> b [label=x]\n\n", "f:2:16: error: the file ends in the middle"},
            {"digraph {\n1a -> b [label=x]\n}\n", "f:2:1: error: a name that starts with a digit"},
            {"digraph { a }\ndigraph { b }\n", "f:1:13: error: another graph follows"},
            {"digraph {\na [label=\n" + std::string(300'000, 'x') + "]}",
             "f:3:1: error: a label or a comment"},
            {"graph { a -- b [label=x] }", "f:1:1: error: arcs have a direction"},
            {"strict digraph { a -> b [label=x] a -> b [label=y] }", "f:1:1: error: 'strict'"},
            {"digraph {\na -> b\nb->a [label=x]\n}", "f:2:3: error: this arc has no label"},
            {"digraph {\na -> b [label=\"i/x\"]\nb -> a [label=i]\n}",
             "f:3:3: error: other arcs have an output"},
            {"digraph {\na -> b [label=\"/x\"]\n}", "f:2:3: error: this arc has no input"},
            {"digraph {\na -> b [label=\"i/x\"]\na -> b [label=\"i/y\"]\n}",
             "f:3:3: error: the state 'a' has two arcs on 'i'"},
            {"digraph {\na [label=\"a|x\"]\na -> b [label=i]\n}",
             "f:3:6: error: other states have an output"},
            {"digraph {\na -> b [label=\"i/x\"]\n__start0 -> a\n__start0 -> b\n}",
             "f:4:10: error: 'b' is marked as initial"},
            {"digraph {\ninput_bits=2\na -> b [label=\"0/x\"]\n}", "f:3:3: error: the input '0' is not 2"},
            {"digraph { a -> b [label=x] }", "DFA >a b; a x b"},
        });
}

TEST(AutomatonFiles, ReadsKiss2) {
    expect_readings(
        Format::Kiss2,
        {
            {"# c\r\n.I 2\r\n.o 1\r\n\r\n1- * b 1 # all\r\n0-\ta * -\r\n.E\r\n",
             "Mealy2 >a b; a 1-=1 b; b 1-=1 b; a 0-=- ?"},
            {".model m\n.start_kiss\n.i 1\n.o 0\n.r 01\n- 00 01\n.end_kiss\n.code 00 0\n.end",
             "Mealy1 00 >01; 00 -= 01"},
            {"0 a b 1\n", "f:1:1: error: '.i' and '.o' must"},
            {".i x\n", "f:1:4: error: expected a whole number"},
            {".i 1\n.i 1\n", "f:2:1: error: this is the second"},
            {".q 1\n", "f:1:1: error: KISS2 has no directive"},
            {".i 2\n.o 1\n0 a b 1\n", "f:3:1: error: this input has 1 bits"},
            {".i 1\n.o 2\n0 a b 1x\n", "f:3:8: error: an output bit must be"},
            {".i 1\n.o 1\n0 a b\n", "f:3:1: error: a row is"},
            {".i 1\n.o 1\n.p 2\n0 a b 1\n", "f:3:4: error: '.p' says 2 rows, but the file has 1"},
            {".i 1\n.o 1\n.s 1\n0 a b 1\n", "f:3:4: error: '.s' says 1 states"},
            {".i 1\n.o 1\n.r c\n0 a b 1\n", "f:3:4: error: no row has the state 'c'"},
            {".i 1\n.o 1\n.e\n0 a b 1\n", "f:4:1: error: this row comes after"},
            {".i 2\n.o 1\n0- a a 1\n-1 a a 0\n", "f:4:1: error: the state 'a' has two arcs on '01'"},
        });
}

TEST(AutomatonFiles, OverlappingRowsFillEachOtherIn) {
    const Automaton machine = *read_automaton(".i 1\n.o 2\n- a * 1-\n0 a a -0\n1 a a -1\n", Format::Kiss2);
    EXPECT_EQ(run(machine, {"0"})->back().output, "10");
    EXPECT_THAT(run(machine, {"-"}).error().message(), ::testing::HasSubstr("give more of its bits"));
    expect_round_trip(minimize(machine)->automaton, Format::Kiss2);
    for (const Format format : {Format::Dot, Format::Csv}) expect_round_trip(machine, format);
}

TEST(AutomatonFiles, ReadsTables) {
    expect_readings(
        Format::Csv,
        {
            {"Title\r\nInput;Next State;State;Output;Notes\r\ni;c;a;x;first\r\n;;;;\r\ni;-;b;;\r\n",
             "Mealy >a b c; a i=x c; b i= ?"},
            {"state,input,next,state output,initial\na,i,b,x,\nb,,,y,yes\n", "Moore a=x >b=y; a i b"},
            {"state,input,next,accepting\na,ε,b,\na,'+,b,TRUE\n", "NFA >a! b; a () b; a + b"},
            {"state,input,next,Is final\np,a,\"{p, q}\",\np,b,\"p,q\",\nq,a,∅,x\nq,b,{},\n",
             "NFA >p q!; p a p; p a q; p b p; p b q"},
            {"state,input,next,accepting\n{p},a,{p},\n", "DFA >{p}; {p} a {p}"},
            {"input,state,next,output\n# note,,,\n#,a,a,x\n", "Mealy >a; a #=x a"},
            {"state,input,next,output,initial\na,i,b,x,no\n", "f:2:9: error: no state is initial"},
            {"state,input,next\n", "f:1:1: error: an automaton needs a column"},
            {"state,input,next,output,accepting\n", "f:1:25: error: 'output' and 'accepting' belong"},
            {"state,input,next,output,when\n", "f:1:25: error: an automaton has no column 'when'"},
            {"state,input,next,output\na,i,b\n", "f:2:5: error: this row ends before the column 'output'"},
            {"state,input,next,output\na,i,b,x,y\n", "f:2:9: error: this cell has no heading"},
            {"state,input,next,output\na,i,a,x\n#REF!,j,a,x\n",
             "f:3:1: error: '#REF!' is a spreadsheet's error"},
            {"state,input,next,output\na,i,a,#N/A\n", "f:2:7: error: '#N/A' is a spreadsheet's error"},
            {"state,input,next,output\na,i,,x\n", "f:2:5: error: this row has no next state"},
            {"state,input,next,output\n,i,a,x\n", "f:2:1: error: this row must name its state"},
            {"state,input,next,output\na,i,a,\"x\n", "f:2:7: error: this quote is never closed"},
            {"state,input,next,output\na,i,a,x\na,i,b,x\n", "f:3:1: error: the state 'a' has two arcs"},
            {"state,input,next,accepting\na,i,a,yes\na,j,a,no\n", "f:3:7: error: this contradicts line 2"},
            {"state,input,next,accepting\na,i,a,maybe\n", "f:2:7: error: expected yes or no"},
        });
}

TEST(AutomatonFiles, PlaceholdersTotalsAndRepeatedHeadersMakeNoStates) {
    const std::string mealy = "state,input,next,output\na,i,b,x\n";
    for (const char* more :
         {"Total,1,1,1\n", "Total,1\n", "State,Input,Next,Output\n", "N/A,N/A,N/A,N/A\n", "b,n/a,n/a,\n"})
        EXPECT_EQ(summary(mealy + more, Format::Csv), "Mealy >a b; a i=x b") << more;
    EXPECT_EQ(summary(mealy + "b,i,N/A,y\nb,j,stay,y\n", Format::Csv),
              "Mealy >a b; a i=x b; b i=y ?; b j=y b");
    EXPECT_EQ(summary("state,input,next,accepting\na,i,total,N/A\ntotal,1,2,\n2,-,-,yes\n", Format::Csv),
              "DFA >a total 2!; a i total; total 1 2");
    EXPECT_EQ(summary("state,input,next\n*b,i,a\n->a,i,*b\n", Format::Csv), "DFA b! >a; b i a; a i b");
    EXPECT_THAT(summary(mealy + "Input,State,Next,Output\n", Format::Csv),
                ::testing::HasSubstr("in another order"));
    EXPECT_THAT(summary(mealy + "*b,i,a,x\n", Format::Csv), ::testing::HasSubstr("no accepting states"));
    expect_round_trip({.states = {{.name = "0", .initial = true}, {"Total"}},
                       .inputs = {"1"},
                       .outputs = {"1"},
                       .arcs = {{0, 0, 0, 0}, {1, 0, 0, 0}}},
                      Format::Csv);
}

TEST(AutomatonFiles, ReadsAMatrix) {
    const std::string mealy = "Mealy >A B; A 0=0 A; A 1=0 B; B 0=1 A";
    for (const auto& [text, expected] : Cases{
             {"state,0,1\nA,A/0,B / 0\nB,A/1,-\n", mealy},
             {"Parity\n,A,B,Total\n0,A/0,A/1,2\n1,B/0,N/A,1\n", "Mealy >A B; A 0=0 A; B 0=1 A; A 1=0 B"},
             {"state,0,1,output\n0,0,1,1\n1,1,0,0\n", "Moore >0=1 1=0; 0 0 0; 0 1 1; 1 0 1; 1 1 0"},
             {"δ,a,b\n*q,q,\n→ p,q,p\n", "DFA q! >p; q a q; p a q; p b p"},
             {"state,accepting,-,#\np,no,q,\nq,yes,,p\n", "DFA >p q!; p - q; q # p"},
             {",a,ε\n->p,\"{p, q}\",∅\n*q,{},[p]\n", "NFA >p q!; p a p; p a q; q () p"},
         }) {
        EXPECT_EQ(summary(text, Format::Csv), expected) << text;
        EXPECT_EQ(automaton_files::format_of(*formats::decode_file("f.csv", text)), Format::Csv) << text;
    }
    for (const char* behavior : {"state,go\na,b\nb,a\n", "state,go\na,b / n += 1\nb,a\n"})
        EXPECT_FALSE(automaton_files::format_of(*formats::decode_file("f.csv", behavior))) << behavior;
    expect_readings(Format::Csv, {{"state,i\n*a,a\nBy Ann\n", "f:3:1: error: no arc has the state 'By Ann'"},
                                  {"state,i\n*a,a/x\n", "f:2:6: error: only the arcs of a Mealy machine"},
                                  {"state,i\n*a,a [n > 1]\n", "f:2:7: error: an automaton has no guards"}});
}

TEST(AutomatonFiles, BooleanFormulasAreNotTakenForLetters) {
    const std::string start = "I [label=\"\", style=invis, width=0] I->0\n";
    const std::string infinite = "f:2:1: error: this is an ω-automaton as Spot draws them";
    expect_readings(
        Format::Dot,
        {
            {"digraph{\nlabel=\"\\n[Büchi]\"\n" + start + "0->0[label=a]}", infinite},
            {"digraph{\nlabel=<Fin(<font color=\"red\">⓿</font>)>\n" + start + "0->0[label=<a<br/>⓿>]}",
             infinite},
            {"digraph{" + start + "0[label=0] 0->0[label=a]}", "f:1:44: error: this is drawn as Spot does"},
            {"digraph{" + start + "0->1[label=a]\n1->1[label=1]}", "f:3:2: error: '1' is a Boolean formula"},
            {"digraph{" + start + "0->0[label=\"!a\"]}", "f:2:2: error: '!a' is a Boolean formula"},
            {R"(digraph{0->0[label="a & b / c"]})", "f:1:10: error: 'a & b' is a Boolean formula"},
            {"digraph{0->0[label=<a &amp; b>]}", "f:1:10: error: 'a & b' is a Boolean formula"},
            {R"(digraph{0->0[label="a|¬b"]})", "f:1:10: error: 'a|¬b' is a Boolean formula"},
            {R"(digraph{0->0[label="~a"] 0->1[label=a]})", "f:1:10: error: '~a' is a Boolean formula"},
            {"digraph{" + start + "0->0[label=\"0, 1, a\"]}", "DFA >0; 0 0 0; 0 1 0; 0 a 0"},
            {R"(digraph{0->0[label="!a, ?a, R&D, &&, |, !=, x &#38; y"]})",
             "DFA >0; 0 !a 0; 0 ?a 0; 0 R&D 0; 0 && 0; 0 | 0; 0 != 0; 0 x & y 0"},
        });
}

void expect_doubts(Format format, const Cases& cases) {
    for (const auto& [text, expected] : cases) {
        automaton_files::Doubts doubts;
        EXPECT_TRUE(automaton_files::read(*formats::decode_file("f", text), format, doubts)) << text;
        ASSERT_EQ(doubts.size(), expected.empty() ? 0U : 1U) << text;
        for (const Diagnostic& doubt : doubts)
            EXPECT_THAT(std::to_string(doubt.line) + ": " + doubt.text, ::testing::StartsWith(expected));
    }
}

TEST(AutomatonFiles, WhatMayMeanSomethingElseIsDoubtedOnce) {
    expect_doubts(Format::Dot, {
                                   {"digraph{\nb[peripheries=2]\na->b[label=i]}",
                                    "2: no state is marked as initial, so it is the first, 'b'"},
                                   {"digraph{a->b[label=i] b[peripheries=2]}", ""},
                                   {"digraph{a->b[label=\"i:x\"]}", "1: nothing accepts or has an output"},
                                   {"digraph{a->b[label=\"i/x\"]\nb[peripheries=2]}",
                                    "1: the arcs have outputs, so the double outline"},
                                   {R"(digraph{a[label="p|q",shape=doublecircle]})",
                                    "1: the states have outputs, so the double outline"},
                                   {R"(digraph{a[label="a|y"] a->a[label="i/x"]})",
                                    "1: the arcs have outputs, so those of the states"},
                                   {R"(digraph{a[label="a|y"] a->a[label="i/x"] a->a[label=j]})",
                                    "1: the states have outputs, so the /"},
                                   {R"(digraph{a->b[label="0/x; 1/y"] b->a[label="0/x 1/y"]})",
                                    "1: all after the first /"},
                                   {R"dot(digraph{a->b[label="0/x / y"] b->a[label="0/f(x, y/z)"]})dot", ""},
                               });
    expect_doubts(
        Format::Csv,
        {
            {"state,input,next,accepting\na,i,A,x\na,j,B,\n", "2: the state 'A' has no row"},
            {"state,input,next,output\nidle,0,Idle,x\n", "2: 'Idle' and 'idle' are read as two states"},
            {"state,input,next,output\na,\"0,1\",a,x\n", "2: '0,1' is read as one input"},
            {"state,input,next,output\n'*a,\"f(0,1)\",'*a,x\n", ""},
        });
}

TEST(AutomatonFiles, RandomMachinesComeBack) {
    for_each_shape(8, [](Shape shape, Maker& maker) {
        const Automaton machine = maker.shuffled(maker.machine(shape, 5));
        for (const Format format : {Format::Dot, Format::Csv}) {
            expect_round_trip(machine, format);
            expect_round_trip(maker.nfa(4), format);
        }
        if (shape.cubes) expect_round_trip(machine, Format::Kiss2);
    });
}

TEST(AutomatonFiles, AwkwardNamesComeBack) {
    const std::vector<std::string> names{"a/b",
                                         "a, b/c",
                                         "\"q\"",
                                         "end\\",
                                         "\\n",
                                         "two\nlines",
                                         "&amp;",
                                         "<b>{x|y}",
                                         "%1",
                                         "__start0",
                                         "__unspecified",
                                         "=1+1",
                                         "'",
                                         "'-",
                                         "-",
                                         "*",
                                         "#",
                                         "node",
                                         "start",
                                         "f(a,b)",
                                         "(,",
                                         ",",
                                         "a->b",
                                         "状态",
                                         "01-",
                                         "','",
                                         "'/'",
                                         "∅",
                                         "{}",
                                         "N/A",
                                         "Total",
                                         "none",
                                         "→a",
                                         "a (final)",
                                         "—",
                                         "state",
                                         "a & b",
                                         "!a",
                                         "a",
                                         "¬α"};
    for (const Kind kind : {Kind::Mealy, Kind::Moore, Kind::Dfa}) {
        Automaton machine =
            Maker(3).machine({kind}, static_cast<Index>(names.size()), static_cast<Index>(names.size()));
        machine.inputs = machine.outputs = names;
        for (Index state = 0; state < names.size(); ++state) {
            machine.states[state].name = names[state];
            if (kind == Kind::Moore) machine.states[state].output = state;
        }
        for (Arc& arc : machine.arcs) arc.output = kind == Kind::Mealy ? arc.from : none;
        for (const Format format : {Format::Dot, Format::Csv}) expect_round_trip(machine, format);
        EXPECT_THAT(*automaton_files::write(machine, Format::Csv),
                    ::testing::Not(::testing::HasSubstr(",=")));
        EXPECT_FALSE(automaton_files::write(machine, Format::Kiss2));
    }
}

}  // namespace
}  // namespace formic::testing
