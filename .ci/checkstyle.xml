<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules are about size, names and traps. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <!-- Error Prone accepts an ignored future only if it is assigned to a variable named "unused". -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="UnusedLocalVariable"/>
    <property name="message" value="'unused'"/>
  </module>
  <module name="TreeWalker">
    <!-- A released record that gains a field must keep its old constructor, however long it is. -->
    <module name="SuppressionXpathSingleFilter">
      <property name="files" value="manifests[\\/]src[\\/]main"/>
      <property name="checks" value="ParameterNumber"/>
      <property name="query" value="//RECORD_DEF/OBJBLOCK/CTOR_DEF/IDENT"/>
    </module>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="OneTopLevelClass"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ConstantName"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="FallThrough"/>
    <module name="EmptyCatchBlock"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="TodoComment">
      <property name="format" value="TO[D]O|FIX[M]E"/>
    </module>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="ParameterNumber">
      <property name="max" value="8"/>
    </module>
  </module>
</module>
