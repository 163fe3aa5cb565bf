<?xml version="1.0" encoding="UTF-8"?>
<!-- The words of a TEI text. Names are matched in any namespace, since old files have none.
     U+2029 ends a paragraph, U+2028 ends a line, and U+2060 is a break within a word. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="text" encoding="UTF-8"/>

  <xsl:variable name="left-out"
    select="' note fw figDesc desc del rdg titlePage binaryObject teiHeader linkGrp fs '"/>
  <xsl:variable name="blocks"
    select="' p ab div div1 div2 div3 head lg sp speaker stage u item cell label opener closer
              dateline salute signed byline trailer epigraph argument front body back '"/>

  <xsl:template match="/*">
    <xsl:apply-templates select="*[local-name() = 'text']"/>
  </xsl:template>

  <xsl:template match="*">
    <xsl:variable name="name" select="concat(' ', local-name(), ' ')"/>
    <xsl:choose>
      <xsl:when test="contains($left-out, $name)"/>
      <xsl:when test="starts-with($name, ' div') and (@type = 'notes' or @type = 'contents')"/>
      <!-- Of two readings, take the original spelling, but the corrected misprint. -->
      <xsl:when test="$name = ' choice '">
        <xsl:apply-templates select="*[not(contains('sic reg expan', local-name()))][1]"/>
      </xsl:when>
      <xsl:when test="@break = 'no'">&#x2060;</xsl:when>
      <xsl:when test="contains(' lb pb cb ', $name)">&#x2028;</xsl:when>
      <xsl:when test="$name = ' gap '"> […] </xsl:when>
      <xsl:when test="contains($blocks, $name)">&#x2029;<xsl:apply-templates/>&#x2029;</xsl:when>
      <xsl:when test="$name = ' l '"><xsl:apply-templates/>&#x2028;</xsl:when>
      <xsl:when test="contains(' w s ', $name) and preceding-sibling::node()[1][self::*][not(@join = 'right')]">
        <xsl:text> </xsl:text><xsl:apply-templates/>
      </xsl:when>
      <xsl:otherwise><xsl:apply-templates/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
