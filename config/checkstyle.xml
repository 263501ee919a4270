<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is Spotless's job; these rules look for mistakes and unclear code. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="700"/>
    <property name="fileExtensions" value="java"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock">
      <property name="exceptionVariableName" value="expected|ignored"/>
    </module>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="OneTopLevelClass"/>
    <module name="ModifierOrder"/>
    <module name="UpperEll"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="MethodLength">
      <property name="max" value="90"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="id" value="sortsObjects"/>
      <property name="format" value="(?&lt;!Order|Arrays)\.sort\(|(?&lt;!Order)\.sorted\([^)]"/>
      <property name="message" value="Sort with Order in code that can run in a traced JVM."/>
    </module>
    <module name="SuppressionXpathSingleFilter">
      <property name="id" value="sortsObjects"/>
      <property name="files" value="[\\/](test|cli|benchmarks|pack|demo-app|spring-shop)[\\/]"/>
    </module>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
  </module>
</module>
