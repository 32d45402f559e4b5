Kvetch is built on these libraries. The folder share/licences (in the .deb, under /opt/kvetch) holds the notices that their jars carry, and the texts
of the licences. OpenJFX has the same licence as the Java runtime. The source of each is published under the
coordinates given.

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version}
    ${entry.getValue()?join(", ")}<#if library.url??>; ${library.url}</#if>
</#list>

It also holds:

Inter, as a subset named Kvetch Sans
    SIL Open Font License 1.1
Feather icons, in ikonli-feather-pack
    MIT License
Oxygen icons, in controlsfx
    CC BY-SA 3.0
The Public Suffix List, in okhttp-jvm
    Mozilla Public License 2.0
OpenJDK, in the Linux packages' runtime/, whose legal/ has its notices
    GPL 2 with the Classpath Exception
