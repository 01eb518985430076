#include <gtest/gtest.h>

#include "scxml/charts.hpp"

namespace formic::testing {
namespace {

using Ids = std::set<std::string>;

const std::string some_data = R"(
    <data id="n" expr="7"/><data id="zero" expr="0"/><data id="s" expr="'a'"/><data id="yes" expr="true"/>
    <data id="no_n"/><data id="no_s"/><data id="no_b"/><data id="dt" expr="2"/><data id="$x" expr="dt + 1"/>)";
const std::string their_types = R"(<transition event="never">
    <assign location="no_n" expr="1"/><assign location="no_s" expr="s"/><assign location="no_b" expr="yes"/>
    </transition>)";

TEST(Scxml, DataMayHaveTheNamesOfBuiltInWords) {
    for (const std::string name : {"now", "never", "since", "size", "append", "clear", "remove", "count",
                                   "best", "range", "near", "agents", "is", "list", "map", "moment"}) {
        const std::string data = "<data id='" + name + "' expr='2'/><data id='s' expr=\"'" + name + "'\"/>";
        const std::string step = "<assign location='" + name + "' expr='" + name + " + 1'/>";
        expect_log(on_entry(step + "<log expr='" + name + "'/><log expr='s'/><log expr=\"'a[0]'\"/>", data),
                   "3|" + name + "|a[0]");
    }
}

TEST(Scxml, ExpressionsMeanWhatTheyDoInEcmascript) {
    for (const std::string truth : {"1 + 2 * 3 === 7",
                                    "(1 + 2) * 3 === 9",
                                    "n - (3 - 1) == 5",
                                    "n / 2 == 3.5",
                                    "1 / 2 == .5",
                                    "-n % 4 == -3",
                                    "5.5 % 2 == 1.5",
                                    "!(5 % 0 == 0)",
                                    "- -n == 7",
                                    "65536 * 65536 > 0",
                                    "0xFF == 255",
                                    "1 / 0 == Infinity",
                                    "!zero == true",
                                    "1 &lt; 2 == 2 &lt; 3",
                                    "!(3 > 2 > 1)",
                                    "yes || yes &amp;&amp; false",
                                    "yes == 1",
                                    "yes !== 1",
                                    "s !== 1",
                                    "n &amp;&amp; s",
                                    "!''",
                                    "!NaN",
                                    "(zero || 4) == 4",
                                    "(n &amp;&amp; 4) == 4",
                                    "(no_s || 'b') == 'b'",
                                    "(n > 1 ? 'x' : 'y') == 'x'",
                                    "'a' + 'b' == '\\u0061b'",
                                    "'it\\'s' == &quot;it's&quot;",
                                    "no_n != 0",
                                    "no_s != ''",
                                    "no_b != false",
                                    "!no_n &amp;&amp; !no_s &amp;&amp; !no_b",
                                    "no_n === no_s",
                                    "no_b == null",
                                    "typeof no_n == 'undefined'",
                                    "typeof n == 'number'",
                                    "s !== undefined",
                                    "$x == 3",
                                    "Math.round(-2.5) == -2",
                                    "Math.pow(2, 3) == Math.max(n, 8)",
                                    "!(Math.min(1, no_n) == 1)",
                                    "1 / -0 == -Infinity",
                                    "1 / -(yes ? 0 : 1) == -Infinity",
                                    "Math.atan2(-0, -1) == -Math.PI",
                                    "Math.atan2(zero, -zero) == Math.PI",
                                    "!Math.pow(1, no_n) &amp;&amp; Math.pow(-1, 2) == 1",
                                    "typeof _event == 'undefined'",
                                    "In('s') &amp;&amp; !In('elsewhere')",
                                    "!_event"}) {
        const std::string test = "<if cond=\"" + truth + "\"><log label='yes'/><else/><log label='no'/></if>";
        expect_log(on_entry(test, some_data, their_types), "yes");
    }
}

TEST(Scxml, ABooleanIsUndefinedUntilItIsAssigned) {
    expect_log(
        on_entry("<log expr='b === false'/><assign location='b' expr='false'/><log expr='b === false'/>",
                 "<data id='b'/>"),
        "false|true");
}

TEST(Scxml, LogsJoinTheirPieces) {
    expect_log(on_entry(R"x(<log label="sum" expr="1 + n + ' and ' + n + 1"/><log expr="(n + 1) * 2"/><log/>
                           <log expr="'got ' + JSON.stringify(_event)"/>)x",
                        some_data),
               "sum: 8 and 7 1|16||got <_event>");
}

TEST(Scxml, TheHostCanGiveDataItsFirstValue) {
    const std::string text =
        on_entry("<log expr='twice'/>", "<data id='n'>4</data><data id='twice' expr='2*n'/>");
    EXPECT_EQ(Session(*load_text({"test.scxml", text})).log(), "8");
    EXPECT_EQ(Session(*load_text({"test.scxml", text}), {{"n", 10}}).log(), "20");
}

TEST(Scxml, TheHostCanReplaceDataThatIsComputed) {
    const std::string text = on_entry(
        R"(<log expr="n"/><log expr="s == 'a'"/><log expr="b"/>)",
        R"(<data id="n" expr="2 * 3"/><data id="s" expr="n > 9 ? 'b' : 'a'"/><data id="b" expr="n > 9"/>)");
    expect_log(text, "6|true|false");
    expect_log(text, "10|false|true", {{"n", 10}});
    expect_log(text, "0|false|true", {{"n", 0}, {"s", Symbol("c")}, {"b", true}});
}

TEST(Scxml, DataIsThereIfAnyOfItsFieldsIs) {
    for (const std::string guard :
         {"_event.data", "_event &amp;&amp; _event.data", "_event.data !== undefined", "_event.data != null",
          "typeof _event.data != 'undefined'", "!!_event.data",
          "typeof _event.data === 'object' &amp;&amp; _event.data !== null"}) {
        run(chart("<state><transition event='hit' cond=\"" + guard +
                  R"x( &amp;&amp; !(_event.data.damage > 5)">
                <log expr="_event.data.crit || _event.data.by == 'axe'"/></transition>
                <transition event="hit"><log expr="(_event.data &amp;&amp; _event.data.damage) || -1"/></transition>
                </state>)x"),
            [&](Session& session) {
                session.send("hit");
                session.send("hit", {{"damage", 0}});
                session.send("hit", {{"damage", 9}});
                session.send("hit", {{"by", Symbol("axe")}});
                session.send("hit", {{"crit", true}});
                EXPECT_EQ(session.log(), "-1|false|9|true|true") << guard;
            });
    }
}

TEST(Scxml, DataThatIsOneValueIsTestedAsThat) {
    run(on_entry("", "", R"(<transition event="a" cond="_event.data"><log label="a"/></transition>
        <transition event="b" cond="_event.data &amp;&amp; _event.data &lt; 3"><log label="b"/></transition>
        <transition event="c" cond="_event.data &amp;&amp; !_event.data.ok"><log label="c"/></transition>)"),
        [](Session& session) {
            for (const bool value : {false, true}) session.send("a", {{"data", value}});
            for (const int value : {0, 2, 4}) session.send("b", {{"data", value}});
            for (const bool value : {false, true}) session.send("c", {{"ok", value}});
            EXPECT_EQ(session.log(), "a|b|c");
        });
}

TEST(Scxml, LateDataIsBoundOnTheFirstEntry) {
    const std::string body = R"(
        <state id="a"><onentry><log expr="n === undefined"/></onentry><transition target="b"/></state>
        <state id="b">
          <datamodel><data id="n" expr="1"/></datamodel>
          <onentry><log expr="n"/><assign location="n" expr="n + 1"/></onentry>
          <transition cond="n == 2" target="b"/>
        </state>)";
    expect_log(chart(body, "binding='late'"), "true|1|2");
    expect_log(chart(body), "false|1|2");
}

TEST(Scxml, TheHostSendsTheFieldsThatAreRead) {
    run(chart(R"(
        <state id="a">
          <transition event="hit" cond="_event.data.damage > 3 &amp;&amp; _event.data['by'] == 'axe'" target="b"/>
          <transition event="say" cond="_event.data.by == 2"><log expr="_event.name"/></transition>
        </state>
        <state id="b"><onentry><log expr="_event.data.damage"/></onentry></state>)"),
        [](Session& session) {
            session.send("hit");
            session.send("unheard.of");
            session.send("say.hello", {{"by", 2}});
            session.send("hit.hard", {{"damage", 4.5}, {"by", Symbol("axe")}});
            EXPECT_EQ(session.log(), "say.hello|4.5");
        });
}

TEST(Scxml, AFieldCalledNameDoesNotHideTheNameOfTheEvent) {
    expect_log(on_entry(R"(<send event="e"><param name="name" expr="'Ann'"/></send>)", "",
                        "<transition event='e'><log expr='_event.name + _event.data.name'/></transition>"),
               "e Ann");
}

TEST(Scxml, AnEventlessConditionDoesNotChangeWhenTheEventIsOver) {
    run(chart(R"(
        <state id="a"><transition event="stay" target="b"/></state>
        <state id="b"><transition cond="!(_event.name == 'stay') || false" target="c"/></state>
        <state id="c"/>)"),
        [](Session& session) {
            session.send("stay");
            EXPECT_EQ(session.configuration(), Ids{"b"});
            session.send("other");
            EXPECT_EQ(session.configuration(), Ids{"c"});
        });
}

TEST(Scxml, ContentIsJsonOrText) {
    expect_log(on_entry(R"(<send event="a"><content>{"x": -1.5, "ok": true}</content></send>
                           <send event="b"><content> two
                              words </content></send>
                           <send event="c"><content expr="{x: 1 + 1}"/></send>)",
                        "", R"(<transition event="a c"><log expr="_event.data.x"/></transition>
                               <transition event="b"><log expr="_event.data == 'two words'"/></transition>)"),
               "-1.5|true|2");
}

TEST(Scxml, AnErrorEndsItsBlockAlone) {
    expect_log(
        on_entry(R"(<if cond="true"><send event="e" type="pigeon"/><log label="no"/></if><log label="no"/>
                           </onentry><onentry><send event="e" target="#_parent"/><log label="no"/>
                           </onentry><onentry><assign location="nothing.x" expr="1"/><log label="no"/>
                           </onentry><onentry><send event="e" targetexpr="failed"/><log label="yes"/>)",
                 R"(<data id="failed" expr="'#_internal'"/>)", log_events + "<transition event='error'/>"),
        "yes|error.execution|error.communication|error.execution|e");
}

TEST(Scxml, DoneEventsBubbleAndCarryData) {
    expect_log(chart(R"(
        <state id="top">
          <transition event="done"><log expr="_event.name + (_event.data.n || 0) + ''"/></transition>
          <parallel id="p">
            <state id="a"><final><donedata><param name="n" expr="5"/></donedata></final></state>
            <parallel id="q"><state id="b"><state><transition target="end"/></state><final id="end"/></state></parallel>
          </parallel>
        </state>)"),
               "done.state.a 5|done.state.b 0|done.state.q 0|done.state.p 0");
}

TEST(Scxml, EventsMayBeCalledDoneAndFailed) {
    expect_log(on_entry("<raise event='failed'/><raise event='done'/>", "",
                        "<transition event='failed done.'><log expr='_event.name'/></transition><final/>"),
               "failed|done|done.state.s");
}

TEST(Scxml, TheLastStateIsExited) {
    expect_log(
        chart("<final><onexit><log label='out'/></onexit><onentry><log label='in'/></onentry></final>"),
        "in|out");
}

TEST(Scxml, DefaultTransitionsRunTheirContent) {
    expect_log(chart(R"(
        <state id="s">
          <history id="h"><transition target="b"><log label="history"/></transition></history>
          <initial><transition target="h"><log label="initial"/></transition></initial>
          <onentry><log label="s"/></onentry>
          <state id="a"/>
          <state id="b"><onentry><log label="b"/></onentry></state>
        </state>)"),
               "s|initial|history|b");
}

TEST(Scxml, IdsAreNotPaths) {
    expect_log(chart(R"x(
        <state id="a"><history id="h"/><state id="b"><transition target="a.b"/></state></state>
        <state id="back">
          <state id="a.b"><onentry><log expr="In('a.b')"/></onentry><transition target="страж-1"/></state>
        </state>
        <state id="state_1">
          <state id="страж-1"><onentry><log expr="In('страж-1')"/></onentry></state><state/>
        </state>)x"),
               "true|true");
}

TEST(Scxml, ReadsWhatEditorsSave) {
    run("\xEF\xBB\xBF<?xml version='1.0' encoding='UTF-8'?>\r\n<!DOCTYPE scxml>\r\n"
        R"(<s:scxml xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:qt="http://www.qt.io/2015/02/scxml-ext"
                  xmlns:e="urn:editor" version="1.0" name="Door" qt:editorversion="4.2" initial="shut">
          <qt:editorinfo initialGeometry="0;0"/>
          <e:layout><e:state id="open"/></e:layout>
          <s:state id="open" e:x="1"><s:onentry><qt:editorinfo/></s:onentry></s:state>
          <s:state id="shut"><!-- <s:script/> -->
            <s:transition type="external" event="push" cond="" target="open"><qt:editorinfo/></s:transition>
          </s:state>
        </s:scxml>)",
        [](Session& session) {
            EXPECT_EQ(session.configuration(), Ids{"shut"});
            session.send("push");
            EXPECT_EQ(session.configuration(), Ids{"open"});
        });
}

TEST(Scxml, TheManualsChartRuns) {
    const std::string page = contents(FORMIC_SOURCE_DIR "/docs/scxml.md");
    const std::size_t start = page.find("<scxml ");
    run(page.substr(start, page.find("```", start) - start), [](Session& session) {
        session.send("hit", {{"damage", 30}});
        EXPECT_TRUE(session.is_in("angry"));
        EXPECT_EQ(session.get("hp"), Value(70.0));
        session.wait(2000);
        EXPECT_TRUE(session.is_in("calm"));
    });
}

TEST(Scxml, RefusesWhatNeedsEcmascript) {
    const auto refuses = [](const std::string& action, const std::string& message) {
        expect_refusal(on_entry(action, "<data id='n' expr='1'/><data id='s'>a</data>"), message);
    };
    refuses("<script>n = 1</script>", "test.scxml:3:1: error: <script> is not supported");
    refuses("<foreach array='n' item='i'/>", "3:1: error: <foreach> is not supported");
    refuses("<x:beep xmlns:x='urn:x'/>", "the custom action <beep>");
    refuses("n = 1", "3:1: error: <onentry> holds elements");
    refuses("<if cond='n &lt; 1 &amp;&amp; m'/>", "3:31: error: no <data> declares 'm'");
    refuses("<if cond='n = 1'/>", "3:13: error: assignment in an expression");
    refuses("<if cond='n++'/>", "'++' is not supported");
    refuses("<if cond='n &amp; 1'/>", "'&' is not supported");
    refuses("<if cond='s > s'/>", "a string is not supported in place of a number");
    refuses("<if cond='s == 1'/>", "a string is not supported in place of a number");
    refuses("<if cond='n == 010'/>", "cannot start with 0");
    refuses("<if cond='s.length'/>", "'s.length' is not supported");
    refuses("<log expr='launch()'/>", "the call of launch()");
    refuses("<assign location='n' expr='[1]'/>", "arrays are not supported");
    refuses("<assign location='n' expr='16777217'/>", "does not fit a float");
    refuses("<assign location='n' expr='s'/>", "'n' is a number, and cannot also be a string");
    refuses("<assign location='s' expr='s + n'/>", "joining strings");
    refuses("<assign location='m' expr='1'/>", "no <data> declares 'm'");
    refuses("<assign location='n' expr='1e-50'/>", "too small for a float");
    refuses("<if cond='_event.data > _event.data.x'/>", "both one value and fields");
    refuses("<send eventexpr='_event.data.x'/>", "strings that are written in the chart");
    refuses("<send event='e' type='basichttp' target='server'/>", "sending over HTTP");
    refuses("<send event='e' delay='5'/>", "'5' is not a delay");
    refuses("<send event='e' delayexpr='n'/>", "a delay needs a unit");
    refuses("<send event='e' delay='1s' target='#_internal'/>", "cannot have a delay");
    expect_refusal(chart("<state>\n  <invoke/></state>"), "3:3: error: <invoke> is not supported");
    expect_refusal(chart("<state><transition cond='1'/></state>", "datamodel='xpath'"), "datamodel 'xpath'");
    expect_refusal(on_entry("", "<data id='a' expr='b'/><data id='b' expr='1'/>"), "'b' has no value yet");
    expect_refusal(on_entry("", "<data id='a' src='a.json'/>"), "'src' is not supported");
}

TEST(Scxml, RefusesForeignPartsThatMeanSomething) {
    const auto refuses = [](const std::string& body, const std::string& message) {
        expect_refusal(chart(body,
                             "xmlns:xi='http://www.w3.org/2001/XInclude' xmlns:x='urn:x' "
                             "xmlns:s='http://www.w3.org/2005/07/scxml'"),
                       message);
    };
    refuses("<state><xi:include href='a.xml'/></state>", "2:8: error: XInclude is not supported");
    refuses("<datamodel><xi:include href='a.xml'/></datamodel><state/>", "XInclude");
    refuses("<state><x:group><x:row><state/></x:row></x:group></state>", "the custom element <group>");
    refuses("<state><state xmlns='https://www.w3.org/2005/07/SCXML'/></state>", "the namespace of SCXML is");
    refuses("<state><onentry><send event='e'><x:load/></send></onentry></state>",
            "the custom element <load>");
    refuses("<state><onentry><send event='e'>5</send></onentry></state>",
            "2:33: error: <send> cannot hold text");
    refuses("<state id='a'><transition event='e' s:target='a'/></state>",
            "2:37: error: 'target' has a prefix");
    refuses("<state><transition event='e' x:cond='false'/></state>", "'cond' has a prefix");
    expect_log(chart("<state x:id='1'><x:note><point/></x:note><onentry><log label='in'/></onentry></state>",
                     "xmlns:x='urn:x'"),
               "in");
}

TEST(Scxml, RefusesMistakes) {
    expect_refusal(chart("<state id='a'><transition taget='a'/></state>"),
                   "2:27: error: <transition> has no attribute 'taget'; did you mean 'target'?");
    expect_refusal(chart("<state id='idle'><transition target='idle idel'/></state>"),
                   "2:43: error: there is no state 'idel'; did you mean 'idle'?");
    expect_refusal(chart("<state><onEntry/></state>"), "did you mean 'onentry'?");
    expect_refusal(chart("<state id='a'><state id='a'/></state>"), "there is already a state 'a'");
    expect_refusal(chart("<state><history type='Deep'/><state/></state>"), "'shallow' or 'deep', not 'Deep'");
    expect_refusal(chart("<state id='a' initial='b'><state/></state><state id='b'/>"),
                   "test.scxml:2:24: error");
    expect_refusal(on_entry("<raise/>"), "<raise> needs 'event'");
    expect_refusal(on_entry("<send event='a' eventexpr='b'/>"), "both 'event' and 'eventexpr'");
    expect_refusal(on_entry("<if cond='1'><else/><elseif cond='1'/></if>"), "after the <else>");
    expect_refusal("<html/>", "expected <scxml>, found <html>");
}

TEST(Scxml, RefusesBadXml) {
    expect_refusal("", "the file has no <scxml> element");
    expect_refusal(chart("<state>"), "test.scxml:3:3: error: this is not well-formed XML");
    expect_refusal(chart("<state id='a' id='b'/>"), "2:15: error: 'id' is given twice");
    expect_refusal(chart("<state/>") + "<scxml/>", "only one outermost element");
    expect_refusal(chart("<state/>") + "\nx", "4:1: error: this text is outside");
    expect_refusal(chart("<x:state/>"), "no 'xmlns:x' declares this prefix");
    expect_refusal(chart("<state id='a&nbsp;'/>"), "2:13: error: XML has no '&nbsp;'");
    expect_refusal(chart("<state id='a&#0;b'/>"), "XML has no '&#0;'");
    expect_refusal("<!DOCTYPE scxml [<!ENTITY a 'b'>]>" + chart("<state/>"), "DOCTYPE");
    expect_refusal(chart("<state id='caf\xE9'/>"), "2:15: error: this is not UTF-8");
    expect_refusal(std::string("\xFF\xFE<\0s\0", 6), "UTF-16");
}

TEST(Scxml, RefusesWhatIsTooDeep) {
    expect_refusal(chart(repeat("<state>", 50'000) + repeat("</state>", 50'000)), "elements nest more than");
    expect_refusal(chart(repeat("<state>", 100) + repeat("</state>", 100)), "states nest more than");
    const auto refuses = [](const std::string& expression, const std::string& message) {
        expect_refusal(on_entry("<assign location='n' expr='" + expression + "'/>", some_data), message);
    };
    refuses(repeat("(", 50'000), "nests more than");
    refuses(repeat("!", 50'000), "operations");
    refuses(repeat("n+", 50'000), "operations");
    refuses(repeat("(", 50) + "n" + repeat("||n)", 50), "too long");
}

TEST(Scxml, NoPrefixOfAChartCrashes) {
    const std::string text =
        on_entry(R"(<send event="e"><content><![CDATA[{"a": 1}]]></content></send>)", some_data);
    for (std::size_t length = 0; length < text.size(); ++length) {
        EXPECT_FALSE(load_text({"test.scxml", text.substr(0, length)}));
    }
}

}  // namespace
}  // namespace formic::testing
