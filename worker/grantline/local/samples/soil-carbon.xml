<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article">
  <front>
    <article-meta>
      <article-id pub-id-type="doi">10.5555/sample.2</article-id>
      <title-group><article-title>A made-up survey of carbon in upland soils</article-title></title-group>
      <abstract><p>This sample article and its awards are invented. Wetter plots held more carbon.</p></abstract>
      <funding-group>
        <award-group>
          <funding-source>Natural Environment Research Council</funding-source>
          <award-id>NE/T012345/1</award-id>
        </award-group>
        <funding-statement>The survey was funded by the Natural Environment Research Council (NE/T012345/1) and the
          National Natural Science Foundation of China (Grant No. 41976543).</funding-statement>
      </funding-group>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Results</title>
      <p>We took 1,240 cores from 62 plots between 2018 and 2020.</p>
    </sec>
  </body>
</article>
