<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>installation</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <files>
    <file>
      <source>src/main/sh/fabtest</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/main/sh/java.sh</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <dependencySets>
    <!-- What a worker needs. Every jar on its class path slows its start. -->
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <includes>
        <include>io.fabtest:*</include>
        <include>com.fasterxml.jackson.core:*</include>
        <include>com.fasterxml.jackson.dataformat:jackson-dataformat-yaml</include>
        <include>com.github.jnr:*</include>
        <include>info.picocli:*</include>
        <include>org.hdrhistogram:*</include>
        <include>org.ow2.asm:*</include>
        <include>org.yaml:*</include>
      </includes>
      <excludes>
        <exclude>com.github.jnr:jffi:jar:native:*</exclude>
      </excludes>
    </dependencySet>
    <!-- All the rest. -->
    <dependencySet>
      <outputDirectory>lib/report</outputDirectory>
      <fileMode>0644</fileMode>
      <excludes>
        <exclude>io.fabtest:*</exclude>
        <exclude>com.fasterxml.jackson.core:*</exclude>
        <exclude>com.fasterxml.jackson.dataformat:jackson-dataformat-yaml</exclude>
        <exclude>com.github.jnr:*</exclude>
        <exclude>info.picocli:*</exclude>
        <exclude>org.hdrhistogram:*</exclude>
        <exclude>org.ow2.asm:*</exclude>
        <exclude>org.yaml:*</exclude>
      </excludes>
    </dependencySet>
    <!-- jffi would otherwise unpack its stub into /tmp, which may be noexec or read-only. -->
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <includes>
        <include>com.github.jnr:jffi:jar:native:*</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>jni/x86_64-Linux/*</include>
          <include>jni/aarch64-Linux/*</include>
          <include>jni/ppc64le-Linux/*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
