<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="TreeWalker">
    <!-- A statement is a child of a block, a class body or a switch rule. This matches the second ?: of each. -->
    <module name="MatchXpath">
      <property name="query" value="//QUESTION[
          let $statement := ancestor::*[parent::SLIST or parent::OBJBLOCK or parent::SWITCH_RULE][1]
          return ($statement//QUESTION[
              ancestor::*[parent::SLIST or parent::OBJBLOCK or parent::SWITCH_RULE][1] is $statement])[2] is .]"/>
      <message key="matchxpath.match" value="This statement holds two ?: operators. Use if, switch or a variable."/>
    </module>
  </module>
</module>
