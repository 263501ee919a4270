<!-- ArchUnit logs every class that it reads. -->
<configuration>
  <root level="WARN"/>
</configuration>
